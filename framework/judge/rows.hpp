#pragma once

#include "judge/panel.hpp"

namespace rostrum::judge {

/// A piece that the judge has heard, whole or in excerpts. A piece that was not heard has none, and
/// scores 0.
struct HeardPiece {
    std::vector<Observation> excerpts;
    /// A hash of its origin, or 0 if it stands alone.
    std::uint64_t origin = 0;
};

/// The values of a piece or of one of its excerpts.
struct Row {
    const Observation* seen;
    /// The piece's place in its set.
    std::size_t piece;
    /// Rows that are not independent share a unit. Units are numbered from 0, in a random order.
    std::size_t unit;
    /// The replicate of the jackknife that leaves this row out.
    std::size_t group;
};

/// Some rows of a set, which borrow its values.
struct Rows {
    Rows() = default;
    /// The rows come unit after unit, so that any first few are a random sample.
    Rows(std::span<const HeardPiece> pieces, std::uint64_t seed);

    /// About how many rows say as much as one independent piece. Those of a unit are partly alike.
    float redundancy() const {
        return std::sqrt(static_cast<float>(all.size() + 1) / static_cast<float>(units + 1));
    }

    Rows without(std::size_t group) const;
    /// `count` units, drawn with replacement.
    Rows resampled(std::size_t count, std::uint64_t seed) const;

    std::vector<Row> all;
    std::size_t units = 0;
};

} // namespace rostrum::judge
