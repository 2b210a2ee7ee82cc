#pragma once

#include "../common/citations.hpp"
#include "../common/complaints.hpp"
#include "../common/groove.hpp"
#include "../common/tallies.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

struct GroovingSimilarity : GrooveGrid {
    static constexpr About about{
        .name = "grooving_similarity",
        .summary = "How alike the rhythms of any two bars are.",
        .details =
            "The share of steps at which two bars agree on having an onset, over every pair of "
            "bars and not "
            "a sample. Undefined without notes or with under two bars." CITE_JAZZ_TRANSFORMER,
        .groups = "structure",
        .position = 3,
        .aspects = "rhythm",
        .counts_bars = true,
        .too_high = complaints::plain_rhythm,
        .too_low = complaints::odd_rhythm};

    std::optional<double> operator()(const Piece& piece) const {
        auto grooves = grooves_of(piece);
        if (!grooves) return std::nullopt;
        auto& [onsets, size] = *grooves;
        // A pair is compared over its longer bar, and in rising order bar i is the longer of i
        // pairs.
        std::ranges::sort(size);
        std::int64_t steps = 0;
        for (std::int64_t bar = 0; bar < std::ssize(size); ++bar) steps += bar * size[bar];

        std::vector<std::int64_t> bars_with_onset(static_cast<std::size_t>(size.back()));
        for (const Placed& onset : onsets) ++bars_with_onset[onset.step];
        std::int64_t differing = 0;
        for (const std::int64_t with : bars_with_onset)
            differing += with * (std::ssize(size) - with);
        return ratio(steps - differing, steps);
    }
};

} // namespace rostrum::metrics
