#pragma once

#include "reduction/reduction.hpp"

namespace rostrum::judge {

/// Finds the attacks and lines of a piece that has pitched notes, by the reduction's clock. The
/// attacks have no bar or key yet.
void sweep_notes(const Piece& piece, Reduction& into, Accents& accents);

} // namespace rostrum::judge
