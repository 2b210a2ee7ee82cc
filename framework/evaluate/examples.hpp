#pragma once

#include "evaluate/measured_set.hpp"

/// Pieces worth listening to, as lists of `name` and `index`. Each feature counts in units of its
/// spread, and empty pieces are passed over.
namespace rostrum::evaluate {

/// Those nearest to the mean of their own set.
Value typical_pieces(const MeasuredSet& set);

/// Those farthest from the mean of the reference.
Value outlying_pieces(const MeasuredSet& set, const MeasuredSet& reference);

} // namespace rostrum::evaluate
