#pragma once

#include "formats/notation/written_score.hpp"

namespace rostrum::formats::abc {

/// Supplies the repeat signs that writers of ABC leave out, and extends each ending from the bar
/// that has its number to its last. A converted score leaves none out, so there a double bar starts
/// no repeat. False if the bars stop in the middle of a repeat.
bool supply_repeat_signs(std::span<notation::WrittenBar> bars, bool is_converted);

} // namespace rostrum::formats::abc
