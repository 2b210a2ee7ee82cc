#pragma once

#include "step_grid.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

/// Which steps of each bar hold an onset.
struct Grooves {
    std::vector<Placed> onsets;     ///< One for each such step, in order.
    std::vector<std::int32_t> size; ///< The steps in every bar, empty ones too.
};

/// The parameter of the two measures that compare the rhythms of bars.
struct GrooveGrid {
    int steps_per_quarter = 4;
    static constexpr std::tuple params{
        param(&GrooveGrid::steps_per_quarter, "steps_per_quarter", "The grid that onsets snap to")
            .range(1, 96)};

    /// None without notes, or without two bars to compare.
    std::optional<Grooves> grooves_of(const Piece& piece) const {
        const StepGrid grid(piece, steps_per_quarter);
        if (piece.notes().empty() || grid.bars().count() > max_bars) return std::nullopt;
        Grooves grooves{grid.place_notes(), {}};
        const auto place = [](const Placed& note) { return std::pair(note.bar, note.step); };
        grooves.onsets.erase(std::ranges::unique(grooves.onsets, {}, place).begin(),
                             grooves.onsets.end());
        const std::int64_t count = std::max(grid.bars().count(), grooves.onsets.back().bar + 1);
        if (count < 2) return std::nullopt;
        for (std::int64_t bar = 0; bar < count; ++bar) grooves.size.push_back(grid.steps_in(bar));
        return grooves;
    }
};

} // namespace rostrum::metrics
