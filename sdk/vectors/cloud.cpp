#include <vectors/cloud.hpp>

#include <algorithm>

namespace rostrum::vectors {

std::size_t Cloud::group_of(std::size_t row) const {
    return starts.empty() ? 0 : std::ranges::upper_bound(starts, row) - starts.begin() - 1;
}

std::pair<std::size_t, std::size_t> Cloud::bounds(std::size_t group) const {
    if (group >= groups()) return {0, 0};
    return {starts[group], starts[group + 1]};
}

std::size_t Cloud::size_without(std::size_t group) const {
    const auto [first, end] = bounds(group);
    return size() - (end - first);
}

Cloud Cloud::subset(std::span<const std::size_t> chosen) const {
    Cloud part{.columns = columns};
    part.values.reserve(chosen.size() * columns);
    for (const std::size_t row : chosen) {
        const double* first = &values[row * columns];
        part.values.insert(part.values.end(), first, first + columns);
    }
    return part;
}

} // namespace rostrum::vectors
