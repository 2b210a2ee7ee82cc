#pragma once

#include "evaluate/rows.hpp"
#include "stats/set_comparison.hpp"

namespace rostrum::evaluate {

/// Adds the score, the ceiling and the statistics of each feature to a comparison's tree.
void add_statistics(Value& tree, const stats::SetComparison& comparison, const Features& features,
                    bool with_densities);

} // namespace rostrum::evaluate
