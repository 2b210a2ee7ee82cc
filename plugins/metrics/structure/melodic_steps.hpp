#pragma once

#include "../common/step_grid.hpp"

#include <rostrum/metric.hpp>
#include <rostrum/music/top_line.hpp>

namespace rostrum::metrics {

/// A melodic step as one number: its interval, and the sixteenths between its two onsets.
using MelodicStep = std::uint16_t;

/// The steps of a track's top line. They are the same in any key, tempo and resolution.
inline std::vector<MelodicStep> melodic_steps(const Track& track, const StepGrid& grid) {
    constexpr std::int64_t longest_gap = 255;
    const std::vector<Note> line = top_line(track);
    std::vector<MelodicStep> steps;
    steps.reserve(line.size());
    for (std::size_t i = 1; i < line.size(); ++i) {
        const std::int64_t gap =
            std::min(grid.step_at(line[i].start) - grid.step_at(line[i - 1].start), longest_gap);
        steps.push_back(
            static_cast<MelodicStep>(gap * 256 + 128 + line[i].pitch - line[i - 1].pitch));
    }
    return steps;
}

} // namespace rostrum::metrics
