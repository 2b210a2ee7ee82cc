#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "stats/feature_comparison.hpp"
#include "stats/seeds.hpp"
#include "stats/units.hpp"

namespace rostrum::stats {

/// A set may have no more pieces than this: its pairs must fit a histogram's counts.
inline constexpr std::size_t max_pieces = 16'000;

/// The score of real music: one part of the reference against the rest.
struct Ceiling {
    double score = undefined;
    std::size_t part = 0;
    std::size_t rest = 0;
};

/// All that a ranking needs to know of a candidate, whichever method scored it.
struct SetScore {
    Estimate score;
    Ceiling ceiling;
    /// The number of independent pieces in the smaller set, which limits how well noise is known.
    /// It is 0 if nothing of the candidate could be measured.
    std::size_t units = 0;
    /// Set if the score is a mean over seeds.
    SeedSpread spread;
    /// Whether the score lies between 0 and 1, and gets noisier as it leaves either end.
    bool is_skewed = false;

    /// Whether the score has an interval, and can be tested against another.
    bool measured() const { return units >= 2; }
};

/// The mean of the features' overlaps, and the statistics of each.
struct SetComparison : SetScore {
    std::vector<FeatureComparison> features;
};

struct Options {
    Method method = Method::standard;
    std::uint64_t seed = 0;
    bool ceiling = true;
    /// The origins of the reference, then of each candidate. Without them, all pieces stand alone.
    std::span<const Origins> origins;
};

/// Compares each candidate with the reference, on all threads. The tables have the same
/// features, at least one. A candidate's result depends on neither the threads nor the others.
std::vector<SetComparison> compare_sets(const Table& reference,
                                        std::span<const Table* const> candidates,
                                        const Options& options);

/// The share of `total` outputs that `valid` of them make up. `seed` deals them into groups.
Estimate share_of(std::size_t valid, std::size_t total, std::uint64_t seed);

/// Lowers a score as far as the candidate's valid share falls below the reference's.
Estimate lowered_by_faults(const Estimate& score, const Estimate& candidate_share,
                           const Estimate& reference_share);

/// How far one candidate's score lies above another's, against the same reference.
struct Lead {
    double difference = undefined;
    double margin = undefined;
    /// The part of the difference that the sets' sizes alone could explain.
    double size_allowance = 0;
    double p_value = undefined;
};

Lead lead_of(const SetScore& first, const SetScore& second);

} // namespace rostrum::stats
