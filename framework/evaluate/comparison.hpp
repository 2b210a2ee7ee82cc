#pragma once

#include "stats/set_comparison.hpp"

#include <rostrum/results.hpp>

namespace rostrum::evaluate {

/// The 95% interval of a figure that lies between 0 and 1. `units` is the number of independent
/// pieces in the smaller set.
results::Interval share_interval(const stats::Estimate& estimate, std::size_t units);

/// The statistics of each feature, and where the candidate departs most. It has no score yet.
results::Comparison describe_comparison(const results::Set& reference,
                                        const results::Set& candidate,
                                        std::span<const results::FeatureDescription> features,
                                        const stats::SetComparison& figures, bool with_densities);

/// Fills in the score, its interval and its ceiling, and says why any of them is undefined.
void add_score(results::Comparison& comparison, const results::Set& reference,
               const stats::SetScore& score);

} // namespace rostrum::evaluate
