// Charts of lines: densities, sweeps and training curves.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include "charts/charts.hpp"

namespace rostrum::reports {
namespace {

void draw_series(Panel& panel, const Series& series, const Scale& x, const Scale& y, double shift) {
    Path line;
    Path markers;
    Path whiskers;
    bool joined = false;
    for (std::size_t i = 0; i < series.points.size(); ++i) {
        if (!std::isfinite(series.points[i].y)) {
            joined = false;
            continue;
        }
        const Point at{x(series.points[i].x) + shift, y(series.points[i].y)};
        joined ? line.line(at) : line.move(at);
        joined = true;
        markers.marker(series.style.marker, at, 3);
        if (i < series.intervals.size() && std::isfinite(series.intervals[i].low)) {
            whiskers.segment({at.x, y(series.intervals[i].low)},
                             {at.x, y(series.intervals[i].high)});
        }
    }
    panel.draw(whiskers, {}, series.style.colour);
    panel.draw(line, series.style.stroke, series.style.colour);
    panel.draw(markers, "solid", series.style.colour);
}

} // namespace

Panel density_chart(std::string_view title, std::string_view note, Range range,
                    std::span<const Curve> curves) {
    constexpr double bottom = 112;
    Panel panel = titled_panel(title, small_width, bottom + 22);
    panel.write(std::string(note), {2, 27}, "small");
    Range heights{.low = 0, .high = 0};
    for (const auto& curve : curves) {
        heights.include(curve.heights);
    }
    const Scale x(range, 8, small_width - 14);
    const Scale y(heights, bottom, 34);
    const auto trace = [&](Path& path, std::size_t count, const auto& height) {
        const Scale step({.low = 0, .high = static_cast<double>(count) - 1}, x.start(), x.end());
        for (std::size_t i = 0; i < count; ++i) {
            const Point at{step(static_cast<double>(i)), y(height(i))};
            path.data().empty() ? path.move(at) : path.line(at);
        }
    };

    Path shared;
    shared.move({x.start(), bottom});
    trace(shared, std::min(curves[0].heights.size(), curves[1].heights.size()),
          [&](std::size_t i) { return std::min(curves[0].heights[i], curves[1].heights[i]); });
    panel.draw(shared.line({x.end(), bottom}), "wash", colour::grey);
    draw_base_axis(panel, x, x.ticks(4), bottom);
    for (const auto& curve : curves) {
        Path line;
        trace(line, curve.heights.size(), [&](std::size_t i) { return curve.heights[i]; });
        panel.draw(line, curve.style.stroke, curve.style.colour);
    }
    return panel;
}

Panel line_chart(const LineChart& chart, double width, double height) {
    Range across;
    Range up;
    up.include(chart.level);
    for (const auto& series : chart.series) {
        for (const auto& point : series.points) {
            across.include(point.x);
            up.include(point.y);
        }
        for (const auto& interval : series.intervals) {
            up.include(std::array{interval.low, interval.high});
        }
    }
    constexpr double left = 38;
    const double right = width - 8;
    const double bottom = height - 34;
    const Scale x(across, left + 10, right - 10);
    const Scale y = Scale(up, bottom, 26).rounded_out(4);

    Panel panel = titled_panel(chart.title, width, height);
    draw_value_axis(panel, y, left, right);
    draw_base_axis(panel, x, chart.ticks.empty() ? x.ticks(4) : chart.ticks, bottom);
    panel.write(shortened(chart.axis, right - left, 11), {(left + right) / 2, bottom + 28},
                "middle");
    if (std::isfinite(chart.level)) {
        panel.draw(Path().segment({left, y(chart.level)}, {right, y(chart.level)}), "dashed",
                   colour::ink);
    }
    const auto count = static_cast<double>(chart.series.size());
    for (double place = 0; const auto& series : chart.series) {
        // Series with intervals stand a little apart, or their whiskers would hide each other.
        const double shift =
            series.intervals.empty() ? 0 : (place - ((count - 1) / 2)) * std::min(3.0, 12 / count);
        draw_series(panel, series, x, y, shift);
        place += 1;
    }
    return panel;
}

} // namespace rostrum::reports
