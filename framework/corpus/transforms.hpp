#pragma once

#include "corpus/corpus.hpp"

#include <optional>

/// Corpora whose pieces are changed on their way through.
namespace rostrum::corpus {

/// Reads text such as "6/8". Throws `UsageError`.
Metre parse_metre(std::string_view text);
/// From text such as "F#", "Bb" or "Am", as the pitch class of the major key with that signature.
int parse_key(std::string_view text);

Corpus select(const Corpus& corpus, const std::string& tracks);
Corpus transpose_by(const Corpus& corpus, int semitones);
/// Moves major pieces to the major key on `tonic`, and minor ones to its relative minor.
Corpus transpose_to(const Corpus& corpus, int tonic);
Corpus quantize(const Corpus& corpus, int steps_per_quarter, std::optional<Metre> metre);
Corpus sustain(const Corpus& corpus);

struct Excerpts {
    bool in_bars = true;
    /// Times are in bars or seconds, and count from the first note after any primer.
    double start = 0;
    double length = 0;
    /// The most from one piece, end to end.
    std::size_t count = 1;
};

/// A piece too short for one excerpt is skipped and counted.
Corpus excerpt(const Corpus& corpus, const Excerpts& excerpts);
/// The uncut pieces, in which what `excerpts` passes over is marked as a primer.
Corpus with_start_as_primer(const Corpus& corpus, const Excerpts& excerpts);

} // namespace rostrum::corpus
