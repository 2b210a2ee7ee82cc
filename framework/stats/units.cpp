#include "stats/units.hpp"

#include <algorithm>

#include <rostrum/random.hpp>

namespace rostrum::stats {

Units::Units(std::span<const std::uint64_t> origins, std::uint64_t seed)
    : order(shuffled_order(origins.size(), seed)) {
    if (std::ranges::any_of(origins, [](std::uint64_t origin) { return origin != 0; })) {
        std::ranges::stable_sort(order, {}, [&](std::size_t piece) {
            return mix_seed(seed, origins[piece] != 0 ? origins[piece] : ~piece);
        });
    }
    for (std::size_t at = 0; at < order.size(); ++at) {
        const std::uint64_t origin = origins[order[at]];
        if (at == 0 || origin == 0 || origin != origins[order[at - 1]]) starts.push_back(at);
    }
    starts.push_back(order.size());
}

GroupStarts Units::groups() const {
    GroupStarts groups = even_groups(count());
    for (std::size_t& start : groups) start = starts[start];
    return groups;
}

} // namespace rostrum::stats
