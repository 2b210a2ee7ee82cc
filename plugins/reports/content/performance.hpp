/// A piece as the synthesiser plays it.
#pragma once

#include <rostrum/piece.hpp>

#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "document/roll.hpp"

namespace rostrum::reports {

/// In seconds. By default it runs from the first note to the end of the last.
struct Excerpt {
    std::optional<double> from{};
    std::optional<double> to{};
    /// The excerpt ends early rather than hold more.
    std::size_t most_notes = std::numeric_limits<std::size_t>::max();
};

struct Performance {
    std::vector<RollNote> notes; ///< In order of onset, timed from `offset`.
    double offset = 0;
    double seconds = 0;

    /// The sustain pedal is applied to the notes, and they are cut at both ends of the excerpt.
    Performance(const Piece& piece, const Excerpt& excerpt);
    /// Encodes the notes as `assets/synthesiser.js` reads them.
    std::string encoded() const;
};

} // namespace rostrum::reports
