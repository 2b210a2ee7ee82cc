#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "stats/histogram.hpp"

namespace rostrum::stats {

/// The share of p that is mixed into q, which keeps the divergence finite.
inline constexpr double divergence_epsilon = 1e-6;

/// A histogram smoothed with a Gaussian kernel. The histogram must outlive it.
class Density {
public:
    Density(const Histogram& histogram, double bandwidth);

    /// From now on, describes the sample without this group; `group_count` brings all back.
    void leave_out(std::size_t group);

    const Grid& grid() const { return grid_; }
    const std::vector<float>& values() const { return values_; }
    /// The density at each node of another grid.
    std::vector<float> on(const Grid& other) const;
    /// The mean density around each node of a coarser grid, so that no narrow peak is missed.
    std::vector<double> averaged_on(const Grid& coarse) const;
    double quantile(double share) const;

private:
    const Histogram* histogram_;
    Grid grid_;
    std::vector<float> kernel_;
    std::vector<float> padded_weights_;
    std::vector<float> values_;
};

struct Range {
    double from = -std::numeric_limits<double>::infinity();
    double to = std::numeric_limits<double>::infinity();
};

/// The integral of min(p, q) over `range`.
double overlap(const Density& p, const Density& q, Range range = {});

/// The jackknife's noise in p - q, gathered over its replicates.
class GapNoise {
public:
    /// Takes p and q without one more group, and returns their overlap.
    double add(const Density& p, const Density& q, Range range);
    /// The share that noise alone would take off the overlap of two equal densities.
    double expected_loss() const;

private:
    double step_ = 0;
    std::vector<float> first_gaps_;
    std::vector<float> sums_;
    std::vector<float> squares_;
};

/// The integral of p ln(p / ((1 - epsilon) q + epsilon p)).
double divergence(const Density& p, const Density& q);

} // namespace rostrum::stats
