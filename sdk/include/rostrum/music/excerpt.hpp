#pragma once

#include <rostrum/piece.hpp>

namespace rostrum {

/// The judge puts this marker last in a passage that it has cut from a piece which goes on.
inline constexpr const char* cut_marker = "rostrum: cut";

/// Whether the piece stops where it was cut, and so has no ending of its own.
inline bool is_cut_short(const Piece& piece) {
    return !piece.markers().empty() && std::string_view(piece.markers().back().text) == cut_marker;
}

} // namespace rostrum
