#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "stats/sample.hpp"

namespace rostrum::stats {

/// A number for each piece. Pieces with the same one are not independent, such as excerpts of one
/// piece. 0 marks a piece that stands alone.
using Origins = std::vector<std::uint64_t>;

/// The pieces of a set in a seeded order, in which those of one origin lie together as one unit.
/// Units are what is resampled. Sets with the same origins get the same order, which pairs them.
struct Units {
    Units(std::span<const std::uint64_t> origins, std::uint64_t seed);

    std::size_t count() const { return starts.size() - 1; }
    /// Cuts `order` into jackknife groups, whose numbers of units differ by one at most.
    GroupStarts groups() const;

    std::vector<std::size_t> order;
    /// Where each unit starts in `order`, then where the last one ends.
    std::vector<std::size_t> starts;
};

} // namespace rostrum::stats
