#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "charts/charts.hpp"

namespace rostrum::reports {

Panel piano_roll(std::string_view title, std::span<const RollNote> notes, double seconds,
                 double offset) {
    constexpr double width = 468;
    constexpr double bottom = 112;
    constexpr double least_span = 26;
    Range pitches;
    for (const auto& note : notes) {
        pitches.include(note.pitch);
    }
    if (notes.empty()) {
        pitches.include(66);
    }
    const double margin = std::max(1.5, (least_span - (pitches.high - pitches.low)) / 2);
    pitches = {.low = pitches.low - margin, .high = pitches.high + margin};
    const Scale x({.low = offset, .high = offset + std::max(seconds, 0.1)}, 0, width);
    const Scale y(pitches, bottom, 0);

    Panel panel{.width = width, .height = bottom + 17, .description = std::string(title)};
    panel.draw(Path().rectangle({0, 0}, width, bottom), "solid", "#f7f8fa");
    Path octaves;
    for (int pitch = 0; pitch < 128; pitch += 12) {
        if (y(pitch) > 10 && y(pitch) < bottom) {
            octaves.segment({0, y(pitch)}, {width, y(pitch)});
            panel.write(fmt::format("C{}", (pitch / 12) - 1), {2, y(pitch) - 2}, "small");
        }
    }
    panel.draw(octaves, {}, colour::grid);

    const double thickness = std::max(y(0) - y(1), 1.5);
    Path drums;
    Path plain;
    Path marked;
    for (const auto& note : notes) {
        Path& pitched = note.marked ? marked : plain;
        const double start = x(offset + note.start);
        const double length =
            note.drum ? 1 : std::max(x(offset + note.start + note.length) - start - 0.5, 0.8);
        (note.drum ? drums : pitched)
            .rectangle({start, y(note.pitch) - (thickness / 2)}, length, thickness);
    }
    panel.draw(drums, "solid", colour::grey);
    panel.draw(plain, "solid", colour::blue);
    panel.draw(marked, "solid", colour::orange);

    std::vector<AxisTick> ticks = x.ticks(6);
    std::erase_if(ticks, [&](const AxisTick& tick) {
        return x(tick.value) < 14 || x(tick.value) > width - 14;
    });
    for (auto& tick : ticks) {
        tick.text += " s";
    }
    draw_base_axis(panel, x, ticks, bottom);
    return panel;
}

} // namespace rostrum::reports
