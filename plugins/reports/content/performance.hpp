/// A piece as the synthesiser plays it.
#pragma once

#include <rostrum/piece.hpp>

#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "charts/charts.hpp"

namespace rostrum::reports {

struct Excerpt {
    double from = 0; ///< In seconds. Silence after it is skipped.
    double seconds = std::numeric_limits<double>::infinity();
    std::size_t most_notes = std::numeric_limits<std::size_t>::max();
    Tick marked_from = 0; ///< Notes that start from here up to `marked_to` are marked.
    Tick marked_to = 0;
};

struct Performance {
    std::vector<RollNote> notes; ///< In order of onset, timed from `offset`.
    double offset = 0;
    double seconds = 0;
    bool whole = true;

    /// The sustain pedal is applied to the notes.
    Performance(const Piece& piece, const Excerpt& excerpt);
    /// Encodes the notes as `assets/synthesiser.js` reads them.
    std::string encoded() const;
};

} // namespace rostrum::reports
