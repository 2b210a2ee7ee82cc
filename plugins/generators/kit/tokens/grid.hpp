#pragma once

#include "kit/tokens/melody.hpp"
#include "kit/tokens/usage.hpp"

#include <rostrum/music/grid.hpp>
#include <rostrum/score.hpp>

#include <optional>
#include <span>
#include <string>

namespace rostrum::generators {

/// A quantised score whose steps are counted from the barline before its first note.
struct GridScore {
    Score score;
    Tick origin = 0; ///< Negative if the piece starts with an upbeat
    int steps = 0;   ///< To the end of the last note
    Style style;

    /// Adds a track in the program and velocity of `sound`. What lies before tick 0 is cut.
    void add_line(std::string name, std::span<const StepNote> notes, const Style& sound);
    /// Adds notes to a track in the same way.
    void add_notes(std::uint32_t track, std::span<const StepNote> notes, int velocity);
    void move_last_track_first();
};

/// Keeps the pitched tracks of a quantised score, which must have some. Nothing, and `usage` is
/// told, if it is too long.
std::optional<GridScore> lay_on_bars(Score quantised, Usage& usage);

} // namespace rostrum::generators
