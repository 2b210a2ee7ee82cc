// The lengths of bars: making parts agree on them, and finding those that are wrong.
#pragma once

#include "formats/notation/written_score.hpp"

namespace rostrum::formats::notation {

/// Gives all parts the same bars. Each is as long as its longest part, so that one wrong bar does
/// not shift a part for good, and has the marks of all, which are often written in one part alone.
void align_bars(std::span<Part> parts);

/// Finds bars that are too long or too short for their metre. Upbeats, bars split at a repeat or a
/// double bar, and the odd cadenza on which several voices agree are no faults. A score editor
/// makes an irregular bar only when asked to, so in its scores a few in one voice alone are none.
Faults find_bar_faults(std::span<const WrittenBar> bars, bool is_from_editor);

} // namespace rostrum::formats::notation
