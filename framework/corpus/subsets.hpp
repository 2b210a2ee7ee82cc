#pragma once

#include "corpus/corpus.hpp"

#include <rostrum/value.hpp>

/// Corpora that hold some of another's pieces, unchanged.
namespace rostrum::corpus {

struct Split {
    Corpus train;
    Corpus valid;
    Corpus test;
};

/// Assigns each piece by a seeded hash of its notes that ignores key, tempo and resolution, so
/// duplicates stay on one side and adding files moves no others. A skipped piece goes by its name.
Split split(const Corpus& corpus, double valid_share, double test_share, std::uint64_t seed);

/// Sets aside a tenth as `valid` by the same hash, and at least one piece if two differ.
Split hold_out(const Corpus& corpus, std::uint64_t seed);

/// `count` pieces, in their order: the first ones, or with a seed a random draw.
Corpus take(const Corpus& corpus, std::size_t count, std::optional<std::uint64_t> seed);

/// The pieces whose names occur in `others`.
Corpus namesakes(const Corpus& corpus, const Corpus& others);

/// The pieces that meet the conditions of a `filter` node. A skipped piece is held to `name` alone.
Corpus filter(const Corpus& corpus, const Value& conditions);

} // namespace rostrum::corpus
