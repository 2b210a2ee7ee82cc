#pragma once

#include "outline.hpp"

namespace rostrum::copying {

/// Whether a passage has a tune to it, unlike a repeated note, a scale or a short figure played
/// over and over, which any two pieces may share.
bool is_distinctive(Points passage);

/// How many different runs of five moves and their rhythm a passage has, counted up to 32.
/// A loop has as many as it has notes, however often it is played.
std::size_t count_patterns(Points passage);

} // namespace rostrum::copying
