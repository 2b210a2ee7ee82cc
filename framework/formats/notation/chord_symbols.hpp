#pragma once

#include "formats/notation/written_score.hpp"

#include <optional>
#include <string_view>

namespace rostrum::formats::notation {

/// Reads "Am7", "Bb/d", "F#m7b5" or "N.C.". Other text, such as "Fine" or a bracketed
/// alternative, is no chord symbol.
std::optional<ChordSign> parse_chord_symbol(std::string_view text);

} // namespace rostrum::formats::notation
