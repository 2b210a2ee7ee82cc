#pragma once

#include "judge/norms.hpp"
#include "stats/inference.hpp"

namespace rostrum::judge {

/// The chance that two independent pieces of a set are twins: so alike in every column that they
/// are one piece to a listener. It does not depend on the size of the set.
stats::Estimate twin_share(const Norms& norms, const Rows& rows);

/// The penalty for having more twins than real music, or much less spread.
double sameness_penalty(double excess_twins, double spread);

} // namespace rostrum::judge
