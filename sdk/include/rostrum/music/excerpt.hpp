#pragma once

#include <rostrum/music/edit.hpp>

namespace rostrum {

/// The last marker of an excerpt from a piece that goes on.
inline constexpr const char* cut_marker = "rostrum: cut";

/// As `slice`, and marks an excerpt that stops before the piece does.
inline void cut_excerpt(const Piece& piece, Tick from, Tick to, Score& excerpt) {
    slice(piece, from, to, excerpt);
    if (to < piece.end() - piece.ticks_per_quarter())
        excerpt.markers.push_back({to - from, cut_marker});
}

/// Whether the piece stops where it was cut, and so has no ending of its own.
inline bool is_cut_short(const Piece& piece) {
    if (piece.markers().empty()) return false;
    const auto& last = piece.markers().back();
    // A continuation of an excerpt goes on past its marker.
    return std::string_view(last.text) == cut_marker &&
           last.tick >= piece.end() - piece.ticks_per_quarter();
}

} // namespace rostrum
