#pragma once

#include "kit/arrangement/song.hpp"

#include <cmath>
#include <optional>

namespace rostrum::generators::arrangement {

/// Where a song's steps and bars lie in a piece.
struct Timeline {
    double origin = 0; ///< The quarter of step 0. Negative if the piece starts with an upbeat
    std::vector<int> barlines{0};
    Metre metre{0, 4, 4};
    bool is_written = true; ///< Whether these are the file's own barlines

    [[nodiscard]] double step_at(double quarters) const { return (quarters - origin) * quarter; }
    [[nodiscard]] Tick tick_at(int step, Tick ticks_per_quarter) const {
        return std::llround((origin + (static_cast<double>(step) / quarter)) *
                            static_cast<double>(ticks_per_quarter));
    }
};

/// Whether the onsets gather on a grid of the piece's quarters, at any phase.
bool keeps_a_pulse(const Piece& piece);

/// The bars that hold every onset of a piece that has notes, and the ticks `first` and `last`. They
/// are the file's own if its accents bear them out, and otherwise follow the accents. Nothing if
/// there would be over `most_bars`.
std::optional<Timeline> find_timeline(const Piece& piece, Tick first, Tick last);

} // namespace rostrum::generators::arrangement
