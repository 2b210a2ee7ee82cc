#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "stats/pairs.hpp"

namespace rostrum::stats {

/// One sample of distances and its summary, in the units of the points.
class Distances {
public:
    Distances(Pairs pairs, float zero_below);

    const Pairs& pairs() const { return pairs_; }
    double count() const { return static_cast<double>(pairs_.count()); }
    double mean() const { return sum_ / count(); }
    double squares() const { return totals_.squares; }
    float least() const { return totals_.least; }
    float most() const { return totals_.most; }
    /// For each row and each column, the sum of its distances.
    const std::vector<double>& row_sums() const { return row_sums_; }
    const std::vector<double>& column_sums() const { return column_sums_; }

    /// Whether two distances differ by rounding alone.
    bool alike(float first, float second) const;

    /// The standard deviation of the distances capped at `cap`, if each is counted `repeats`
    /// times; 0 for a constant sample.
    double deviation(float cap, double repeats = 1);

    /// The 90th percentile, within 0.1%.
    double ninetieth_percentile();
    /// A bound below it that needs no further pass.
    double ninetieth_percentile_floor() const;

private:
    /// Counts by falling size, in steps of 0.2%. Made on first use: most samples never need it.
    const std::vector<std::uint32_t>& counts_by_size();
    float size_of(std::size_t slot) const;

    Pairs pairs_;
    float zero_below_;
    double sum_ = 0;
    kernels::Totals totals_;
    std::vector<double> row_sums_;
    std::vector<double> column_sums_;
    std::vector<std::uint32_t> counts_by_size_;
};

/// Ten times the larger 90th percentile of the two, or infinity if that caps nothing or is 0.
float shared_cap(Distances& first, Distances& second);

} // namespace rostrum::stats
