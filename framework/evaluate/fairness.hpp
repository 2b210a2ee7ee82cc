#pragma once

#include "evaluate/measured_set.hpp"

namespace rostrum::evaluate {

/// Changes what the evaluation measures, where the first measurement shows that it is unfair or
/// empty: a reference of drums alone, chord symbols that only some sets have, or doubled or halved
/// note values. Returns a sentence on each change. If there is any, the sets must be measured
/// again.
std::vector<std::string> adapt_to_sets(Evaluation& evaluation, std::span<const MeasuredSet> sets);

/// Writes the same sound in note values that are half or twice as long. Doubling doubles the ticks.
void scale_note_values(Score& score, bool halves);

} // namespace rostrum::evaluate
