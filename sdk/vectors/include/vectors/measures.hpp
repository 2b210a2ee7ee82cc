#pragma once

#include <vectors/cloud.hpp>

#include <functional>

namespace rostrum::vectors {

/// A figure with each group left out of both clouds in turn, and last with none left out.
using Replicates = std::vector<double>;

/// A way to compare two clouds that have the same number of groups, 31 at most.
struct Measure {
    /// The names of the figures; the first is `value`.
    std::vector<std::string> names;
    /// It needs so many pieces on each side.
    std::size_t least_pieces;
    std::function<std::vector<Replicates>(const SetJob&, const Cloud& real, const Cloud& made)>
        figures;
};

/// The squared Frechet distance between Gaussians that are fitted to the clouds.
Measure frechet();
/// That distance alone, for two rows or more a side.
double frechet_distance(FeatureRows real, FeatureRows made);

/// The unbiased squared maximum mean discrepancy, with the kernel 1 / (1 + (d / width)^2).
Measure kernel(double width);

/// Their harmonic mean, then `precision` and `recall`, by balls that reach the k-th neighbour.
Measure precision_recall(std::size_t k);

} // namespace rostrum::vectors
