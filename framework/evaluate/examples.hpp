#pragma once

#include "evaluate/measured_set.hpp"

/// Pieces worth listening to. Each feature counts in units of its
/// spread, and empty pieces are passed over.
namespace rostrum::evaluate {

/// The pieces nearest to the mean of their own set.
std::vector<results::PieceRef> typical_pieces(const MeasuredSet& set);

/// The pieces farthest from the mean of the reference.
std::vector<results::PieceRef> outlying_pieces(const MeasuredSet& set,
                                               const MeasuredSet& reference);

} // namespace rostrum::evaluate
