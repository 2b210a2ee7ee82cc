#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "stats/feature_comparison.hpp"

namespace rostrum::stats {

/// A set may have no more pieces than this: its pairs must fit a histogram's counts.
inline constexpr std::size_t max_pieces = 16'000;

/// The score of real music: one part of the reference against the rest.
struct Ceiling {
    double score = undefined;
    std::size_t part = 0;
    std::size_t rest = 0;
};

struct SetComparison {
    std::vector<FeatureComparison> features;
    Estimate score;
    Ceiling ceiling;
    /// The size of the smaller set, which limits how well noise is known.
    std::size_t pieces = 0;

    /// Whether any feature could be measured, without which the score has no interval.
    bool measured() const;
};

struct Options {
    Method method = Method::standard;
    std::uint64_t seed = 0;
    bool ceiling = true;
};

/// Compares each candidate with the reference, on all threads. The tables have the same
/// features, at least one. A candidate's result depends on neither the threads nor the others.
std::vector<SetComparison> compare_sets(const Table& reference,
                                        std::span<const Table* const> candidates,
                                        const Options& options);

/// How far one candidate's score lies above another's, against the same reference.
struct Lead {
    double difference = undefined;
    double margin = undefined;
    /// The part of the difference that the sets' sizes alone could explain.
    double size_allowance = 0;
    double p_value = undefined;
};

Lead lead_of(const SetComparison& first, const SetComparison& second);

} // namespace rostrum::stats
