#pragma once

#include "../common/citations.hpp"
#include "../common/complaints.hpp"
#include "../common/groove.hpp"
#include "../common/tallies.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

struct GrooveConsistency : GrooveGrid {
    static constexpr About about{
        .name = "groove_consistency",
        .summary = "How alike the rhythms of neighbouring bars are.",
        .details =
            "The share of steps at which two neighbouring bars agree on having an onset, with "
            "unequal bars "
            "compared over the longer. Undefined without notes or with under two bars." CITE_MUSPY,
        .groups = "muspy",
        .position = 10,
        .aspects = "rhythm",
        .counts_bars = true,
        .too_high = complaints::plain_rhythm,
        .too_low = complaints::odd_rhythm};

    std::optional<double> operator()(const Piece& piece) const {
        const auto grooves = grooves_of(piece);
        if (!grooves) return std::nullopt;
        const auto& [onsets, size] = *grooves;
        std::int64_t steps = 0;
        for (std::size_t bar = 1; bar < size.size(); ++bar)
            steps += std::max(size[bar - 1], size[bar]);

        // An onset differs from both neighbouring bars, unless one of them has it too.
        std::vector<std::int64_t> last_seen(static_cast<std::size_t>(std::ranges::max(size)), -2);
        std::int64_t differing = 0;
        for (const Placed& onset : onsets) {
            differing += (onset.bar > 0 ? 1 : 0) + (onset.bar + 1 < std::ssize(size) ? 1 : 0);
            differing -= std::exchange(last_seen[onset.step], onset.bar) == onset.bar - 1 ? 2 : 0;
        }
        return ratio(steps - differing, steps);
    }
};

} // namespace rostrum::metrics
