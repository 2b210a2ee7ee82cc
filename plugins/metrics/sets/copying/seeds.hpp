#pragma once

#include "outline.hpp"

namespace rostrum::copying {

/// The shortest passage that can be found.
inline constexpr std::size_t seed_notes = 8;
/// So many notes after a seed tell it from others that are alike.
inline constexpr std::size_t context_notes = 4;

/// A few notes of a line. From its highest bits down, `key` holds a hash of their steps, the steps
/// that follow, and a hash of their rhythm. Sorting by it puts the seeds that go on alike side by
/// side, and a change of rhythm does not part them.
struct Seed {
    static constexpr unsigned rhythm_bits = 6;
    static constexpr unsigned step_bits = 4;
    static constexpr unsigned context_bits = context_notes * step_bits;
    static constexpr unsigned hash_bits = 30;

    std::uint64_t key;
    /// This is the index of its first point in the outline.
    std::uint32_t offset;
};

/// Calls `take(Seed)` for each run of `seed_notes` points, in order. `offset` is that of the first.
template <class Take>
void for_each_seed(Points points, Line::Kind line_kind, std::uint32_t offset, Take take) {
    constexpr std::size_t steps_in_seed = seed_notes - 1;
    if (points.size() < seed_notes) return;
    const auto last_bits = [](std::uint64_t bits, std::size_t count) {
        return bits & ((1ULL << count) - 1);
    };
    const auto hash = [](std::uint64_t bits, unsigned count) {
        return ((bits ^ (bits >> 29U)) * 0x9e3779b97f4a7c15ULL) >> (64 - count);
    };
    const auto context_at = [&](std::size_t i) -> std::uint64_t {
        constexpr std::uint64_t line_end = 8;
        return i + 1 < points.size() ? last_bits(step_at(points, i), Seed::step_bits) : line_end;
    };
    const std::uint64_t kind = std::uint64_t{static_cast<std::uint8_t>(line_kind)} << 56U;
    std::uint64_t steps = 0;
    std::uint64_t paces = 0;
    std::uint64_t context = 0;
    for (std::size_t i = 0; i + 1 < points.size(); ++i) {
        steps = last_bits((steps << 8U) | last_bits(step_at(points, i), 8), 8 * steps_in_seed);
        paces = last_bits((paces << 2U) | (i > 0 ? pace_at(points, i) : 0), 2 * steps_in_seed - 2);
        context = last_bits((context << Seed::step_bits) | context_at(i + context_notes),
                            Seed::context_bits);
        if (i + 1 < steps_in_seed) continue;
        const std::uint64_t notes =
            (hash(steps | kind, Seed::hash_bits) << Seed::context_bits) | context;
        take(Seed{(notes << Seed::rhythm_bits) | hash(paces, Seed::rhythm_bits),
                  offset + static_cast<std::uint32_t>(i + 1 - steps_in_seed)});
    }
}

} // namespace rostrum::copying
