#pragma once

#include <cstddef>
#include <cstdint>

#include "stats/distances.hpp"

namespace rostrum::stats {

/// The three samples of distances of one feature, and the values that they came from.
struct EnergyInput {
    const Frame* frame;
    Rows reference;
    Rows candidate;
    const Distances* within_reference;
    const Distances* within_candidate;
    const Distances* between;

    double energy() const {
        return (2 * between->mean()) - within_reference->mean() - within_candidate->mean();
    }
};

/// The chance that relabelling the pieces gives as large an energy distance: by permutations
/// when a set is small, else by the moments of the permutation distribution.
double energy_p_value(const EnergyInput& input, std::uint64_t seed);

/// The two ways, for checking one against the other.
double energy_p_by_permutation(const EnergyInput& input, std::uint64_t seed);
double energy_p_by_moments(const EnergyInput& input, std::uint64_t seed);

} // namespace rostrum::stats
