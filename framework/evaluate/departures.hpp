#pragma once

#include "evaluate/measured_set.hpp"
#include "stats/set_comparison.hpp"

namespace rostrum::evaluate {

/// Where a candidate departs most from the reference, beyond noise and in plain words: a list of
/// `feature`, `overlap` and `text`.
Value departures(const Features& features, const Measurements& reference,
                 const Measurements& candidate, const stats::SetComparison& comparison);

} // namespace rostrum::evaluate
