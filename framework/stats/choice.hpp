#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "stats/seeds.hpp"

/// Picks the best of several checkpoints, and finds what the picking adds to its score.
namespace rostrum::stats {

struct Choice {
    /// The checkpoint with the highest mean over the seeds.
    std::size_t best = 0;
    /// That mean, less what choices made without a seed and some pieces score on those.
    double optimism = 0;
};

/// `scores` has a row for each seed, and in that an entry for each checkpoint, which is undefined
/// where the seed lacks it.
Choice choose_best(std::span<const std::vector<Estimate>> scores);

/// The mean over seeds of a figure at the chosen checkpoint, lowered as far as its noise goes with
/// that of `scores`, which made the choice. The score itself thus loses all of `optimism`.
SeedMean without_optimism(std::span<const Estimate> figures, std::span<const Estimate> scores,
                          double optimism);

} // namespace rostrum::stats
