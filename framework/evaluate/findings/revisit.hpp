#pragma once

#include "evaluate/measured_set.hpp"
#include "judge/findings/written.hpp"

namespace rostrum::evaluate {

using Revisit = std::function<void(std::size_t slot, const judge::WrittenPiece&)>;

/// Reads some of a set's sampled pieces again, as the judge heard them, and visits each once on any
/// thread.
void revisit(const MeasuredSet& set, const Evaluation& evaluation,
             std::span<const std::size_t> slots, const Revisit& visit);

} // namespace rostrum::evaluate
