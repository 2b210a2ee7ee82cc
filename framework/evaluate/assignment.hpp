#pragma once

#include <optional>
#include <vector>

namespace rostrum::evaluate {

/// Pairs rows with columns at the least total cost, until either run out. Returns each row's
/// column. The rows of `costs` are equally long, and its numbers are finite.
std::vector<std::optional<std::size_t>> assign(const std::vector<std::vector<double>>& costs);

} // namespace rostrum::evaluate
