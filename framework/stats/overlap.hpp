#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "stats/distances.hpp"
#include "stats/histogram.hpp"
#include "stats/inference.hpp"

namespace rostrum::stats {

enum class Method : std::uint8_t {
    standard, ///< Capped distances, one shared bandwidth, the whole real line.
    mgeval,   ///< No cap, a bandwidth for each sample, the range of the data.
};

/// A sample of distances, with the jackknife groups of its pieces if intervals are wanted.
struct GroupedDistances {
    Distances distances;
    std::optional<PairGroups> groups;
};

/// Distances within one set against those between the sets.
struct Overlap {
    Estimate area;
    /// The same area, with the replicates that suit a term of a mean.
    Estimate term;
    double divergence = undefined;
    /// Whether the samples were too constant to smooth.
    bool constant = false;
};

/// The three densities on one coarse grid, for drawing.
struct Curves {
    Grid grid;
    std::vector<double> within_reference;
    std::vector<double> within_candidate;
    std::vector<double> between;
};

struct Overlaps {
    Overlap reference;
    Overlap candidate;
    std::optional<Curves> curves;
};

/// Without groups, only the areas are computed.
Overlaps measure_overlaps(GroupedDistances& within_reference, GroupedDistances& within_candidate,
                          GroupedDistances& between, Method method);

} // namespace rostrum::stats
