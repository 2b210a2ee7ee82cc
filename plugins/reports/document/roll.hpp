/// A piano roll. Its SVG is also what the page plays: `assets/players.js` reads the notes back from
/// the paths, so that a page holds each note once.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "charts/axes.hpp"

namespace rostrum::reports {

/// All times are in seconds from the roll's left edge.
struct RollNote {
    double start = 0;
    double length = 0;
    double pedalled = 0; ///< The part of `length` after the key rose, which is heard but not drawn.
    int pitch = 0;
    int velocity = 0;
    bool drum = false;
    std::size_t track = 0; ///< Among the piece's `all_tracks()`.
};

struct RollTrack {
    std::string name;
    std::string_view colour;
    std::vector<RollNote> notes{}; ///< In order of onset, and never empty.
};

struct Barline {
    double time = 0;
    std::size_t number = 0;
};

struct RollMark {
    double from = 0;
    double to = 0;
    Range pitches{}; ///< Empty for the whole height.
    std::string label{};
    std::string_view look{}; ///< A class of `assets/roll.css`: `fault` or `aside`.
};

struct Roll {
    std::string description{};
    double seconds = 0;
    Range pitches{}; ///< Shown even where no note reaches. Drums have a lane of their own.
    std::vector<RollTrack> tracks{};
    std::vector<Barline> barlines{};
    std::vector<RollMark> marks{};
};

/// The colour of a piece's n-th pitched track. None is the vermilion of a finding.
std::string_view track_colour(std::size_t index);

inline constexpr double roll_height = 150;

/// An `<svg>` element as wide as whatever holds it, which must also hold `assets/roll.css`.
std::string roll_svg(const Roll& roll);

} // namespace rostrum::reports
