#pragma once

#include "stats/density.hpp"
#include "stats/histogram.hpp"

namespace rostrum::stats {

struct BinnedSample {
    const Histogram* histogram;
    double bandwidth;
    Range range;
};

/// mgeval's `kld`: each density is read at 1,000 points on its own range and normalised, and the
/// two lists are compared as they stand. Computed in logarithms, so it is finite where mgeval's
/// densities underflow.
double mgeval_divergence(const BinnedSample& p, const BinnedSample& q);

} // namespace rostrum::stats
