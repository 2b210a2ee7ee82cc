#pragma once

#include "../common/complaints.hpp"
#include "../common/tallies.hpp"
#include "melodic_steps.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

struct ThemeRecurrence {
    static constexpr About about{
        .name = "theme_recurrence",
        .summary = "How much of the melody's opening comes back.",
        .details = "The largest share of the opening steps that a later passage of the melody "
                   "repeats in interval "
                   "and rhythm, in any key. Undefined for a melody shorter than two themes.",
        .groups = "structure",
        .position = 9,
        .aspects = "form",
        .counts_bars = true,
        .too_high = complaints::repetitive,
        .too_low = complaints::no_repeats};

    int theme_steps = 12;
    static constexpr std::tuple params{param(&ThemeRecurrence::theme_steps, "theme_steps",
                                             "The theme's length, in steps from note to note")
                                           .range(2, 256)};

    std::optional<double> operator()(const Piece& piece) const {
        const Track* melody = melody_track(piece);
        if (melody == nullptr) return std::nullopt;
        const auto steps = melodic_steps(*melody, StepGrid(piece));
        const auto size = static_cast<std::size_t>(theme_steps);
        if (steps.size() < 2 * size) return std::nullopt;
        int most = 0;
        for (std::size_t from = size; from + size <= steps.size(); ++from) {
            int same = 0;
            for (std::size_t i = 0; i < size; ++i) same += steps[i] == steps[from + i] ? 1 : 0;
            most = std::max(most, same);
        }
        return ratio(most, size);
    }
};

} // namespace rostrum::metrics
