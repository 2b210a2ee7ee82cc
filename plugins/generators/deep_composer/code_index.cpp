#include "deep_composer/code_index.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deep_composer/code_index.cpp"
#include <hwy/foreach_target.h>
// The order matters: foreach_target.h compiles this file once for each instruction set.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rostrum::generators::composer::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// From `first` on, the first code within `limit` of the query, or `size` if there is none.
std::size_t next_within(const std::uint64_t* low, const std::uint64_t* high, std::size_t first,
                        std::size_t size, Code query, int limit) {
    const hn::ScalableTag<std::uint64_t> words;
    const hn::RebindToSigned<decltype(words)> counts;
    const auto query_low = hn::Set(words, query.low);
    const auto query_high = hn::Set(words, query.high);
    const auto too_far = hn::Set(counts, limit + 1);
    for (; first + hn::Lanes(words) <= size; first += hn::Lanes(words)) {
        const auto differing = hn::Or(hn::Xor(hn::LoadU(words, low + first), query_low),
                                      hn::Xor(hn::LoadU(words, high + first), query_high));
        const auto near = hn::Lt(hn::BitCast(counts, hn::PopulationCount(differing)), too_far);
        if (!hn::AllFalse(counts, near)) return first + hn::FindKnownFirstTrue(counts, near);
    }
    while (first < size && distance({low[first], high[first]}, query) > limit) ++first;
    return first;
}

} // namespace
} // namespace rostrum::generators::composer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rostrum::generators::composer {

HWY_EXPORT(next_within);

std::vector<Match> CodeIndex::nearest(const Code& query, std::size_t count) const {
    std::vector<Match> matches;
    if (count == 0) return matches;
    // Distances are small integers, so a tally of them tightens the limit without a heap.
    std::array<std::size_t, max_digits + 1> tally{};
    std::size_t within = 0;
    int limit = max_digits;
    const auto next = [&](std::size_t first) {
        return HWY_DYNAMIC_DISPATCH(next_within)(low_.data(), high_.data(), first, size(), query,
                                                 limit);
    };
    for (std::size_t index = next(0); index < size(); index = next(index + 1)) {
        matches.push_back(
            {distance({low_[index], high_[index]}, query), static_cast<std::uint32_t>(index)});
        ++tally.at(matches.back().distance);
        ++within;
        while (within - tally.at(limit) >= count) within -= tally.at(limit--);
    }
    std::erase_if(matches, [&](const Match& match) { return match.distance > limit; });
    std::ranges::sort(matches);
    return matches;
}

} // namespace rostrum::generators::composer
#endif
