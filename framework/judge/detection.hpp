#pragma once

#include "judge/norms.hpp"
#include "stats/inference.hpp"

namespace rostrum::judge {

/// The area under the curve of a cross-validated linear discriminant on the deviations and their
/// sizes: 0.5 if it cannot tell the sets apart. Undefined if a side has too few rows.
stats::Estimate detection_auc(const Norms& norms, const Rows& reference, const Rows& candidate,
                              std::uint64_t seed);

} // namespace rostrum::judge
