#pragma once

#include <cstddef>
#include <cstdint>

#include "stats/inference.hpp"
#include "stats/overlap.hpp"
#include "stats/sample.hpp"

namespace rostrum::stats {

/// One feature of two sets, compared. Distances are in the feature's own units.
struct FeatureComparison {
    std::size_t reference_defined = 0;
    std::size_t candidate_defined = 0;
    /// The number of independent defined values on the side that has fewer.
    std::size_t units = 0;
    Overlaps overlaps;
    /// This feature's term in the score; undefined if it is left out.
    Estimate score;
    double within_reference_mean = undefined;
    double within_candidate_mean = undefined;
    double between_mean = undefined;
    double energy = undefined;
    double p_value = undefined;
    double p_adjusted = undefined;

    bool measured() const {
        return reference_defined >= min_defined && candidate_defined >= min_defined;
    }
};

FeatureComparison compare_feature(const Sample& reference, const Sample& candidate, Method method,
                                  std::uint64_t seed);

/// The feature's term in the score alone, with no interval and no test.
double score_feature(const Sample& reference, const Sample& candidate, Method method);

} // namespace rostrum::stats
