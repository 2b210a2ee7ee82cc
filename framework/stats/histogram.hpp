#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "stats/distances.hpp"
#include "stats/sample.hpp"

namespace rostrum::stats {

/// Equally spaced positions.
struct Grid {
    double origin = 0;
    double step = 1;
    std::size_t size = 0;

    double at(std::size_t node) const { return origin + (step * static_cast<double>(node)); }
    /// Where `position` lies, counted in nodes.
    double place(double position) const { return (position - origin) / step; }
};

/// How the rows and the columns of some pairs fall into jackknife groups.
struct PairGroups {
    const GroupStarts* rows;
    const GroupStarts* columns;
};

/// Linearly binned distances, which can be read with any one group of pieces left out.
class Histogram {
public:
    /// Without `groups`, only the whole can be read. Nodes lie on multiples of `step`.
    Histogram(const Distances& distances, float cap, double step, const PairGroups* groups);

    const Grid& grid() const { return grid_; }

    /// Writes the weight of each node and returns their sum. `without` is a group or
    /// `group_count` for none; a group that holds every pair is not left out.
    double weights(std::size_t without, float* out) const;

private:
    void bin_by_group(const Pairs& pairs, const PairGroups& groups, kernels::Binning binning);

    Grid grid_;
    double count_;
    std::vector<kernels::Cell> all_;
    /// For each group, the pairs that have a piece in it; then one empty histogram.
    std::vector<kernels::Cell> touching_;
    std::array<double, group_count> touching_count_{};
};

} // namespace rostrum::stats
