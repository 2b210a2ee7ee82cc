#pragma once

#include <rostrum/host.hpp>

#include <cstddef>
#include <functional>

namespace rostrum::generators {

/// Reads a steady clock, in seconds. A deadline is such a reading, or infinity.
double clock_seconds();

using VisitBatch = std::function<void(std::size_t index)>;

/// Visits the batches numbered below `count`. Under a time limit it may visit a fair sample of
/// them, in any order, but never none.
using ForEachBatch = std::function<void(std::size_t count, const VisitBatch& visit)>;

/// Visits up to `most` of `count` batches, and returns how many. The batch that passes the deadline
/// is the last. If they are `shuffled`, it is the same way every time, and any first few are a fair
/// sample.
std::size_t visit_batches(std::size_t count, std::size_t most, double deadline, bool shuffled,
                          const VisitBatch& visit);

/// Runs `work`, and returns false if the deadline broke it off. Work that is over in half a second
/// is never broken off, not even by cancelling, so that an ordinary step ends in a checkpoint.
bool run_until(double deadline, const Host& host, const std::function<void()>& work);

} // namespace rostrum::generators
