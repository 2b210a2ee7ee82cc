#pragma once

#include "python/values.hpp"

#include <rostrum/score.hpp>

namespace rostrum::python {

/// Checks and takes rows of start, end, pitch, and optionally velocity and track. Without
/// `ticks_per_quarter`, times are in quarter notes. The score has a plain track for each number.
Score score_of_notes(const Table& notes, nb::handle ticks_per_quarter);

} // namespace rostrum::python
