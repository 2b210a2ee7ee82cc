// Charts of array-valued features: bars and heatmaps.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include <fmt/format.h>

#include "charts/charts.hpp"

namespace rostrum::reports {
namespace {

constexpr std::size_t shade_count = 32;

// From near white through the palette's two blues to near black: lightness alone carries the value.
std::string shade_colour(std::size_t shade) {
    constexpr std::array<std::array<double, 3>, 4> stops{
        {{246, 249, 252}, {120, 192, 235}, {0, 114, 178}, {8, 29, 68}}};
    const double position = static_cast<double>(shade) / (shade_count - 1) * (stops.size() - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(position), stops.size() - 2);
    const auto channel = [&](std::size_t i) {
        return std::lround(std::lerp(stops.at(stop).at(i), stops.at(stop + 1).at(i),
                                     position - static_cast<double>(stop)));
    };
    return fmt::format("#{:02x}{:02x}{:02x}", channel(0), channel(1), channel(2));
}

/// Returns a share from 0 to 1.
double darkness(double value, Range range) {
    if (range.high <= range.low) {
        return 0;
    }
    const double share = std::clamp((value - range.low) / (range.high - range.low), 0.0, 1.0);
    return range.low < 0 ? share : std::sqrt(share);
}

} // namespace

Panel bar_chart(std::string_view title, std::span<const std::string> names,
                std::span<const double> values, std::span<const double> baseline, Range range) {
    constexpr double left = 34;
    constexpr double right = small_width - 4;
    constexpr double bottom = 126;
    range.include(0);
    const Scale y = Scale(range, bottom, 26).rounded_out(4);
    Panel panel = titled_panel(title, small_width, bottom + categories_height(names, right - left));
    draw_value_axis(panel, y, left, right);
    draw_categories(panel, names, left, right, bottom);

    const double column = (right - left) / static_cast<double>(values.size());
    Path bars;
    Path strokes;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const double x = left + (static_cast<double>(i) * column);
        if (std::isfinite(values[i])) {
            bars.rectangle({x + (0.16 * column), y(0)}, 0.68 * column, y(values[i]) - y(0));
        }
        if (i < baseline.size() && std::isfinite(baseline[i])) {
            strokes.segment({x + (0.04 * column), y(baseline[i])},
                            {x + (0.96 * column), y(baseline[i])});
        }
    }
    panel.draw(bars, "solid", baseline.empty() ? colour::grey : colour::sky);
    panel.draw(strokes, "line", colour::ink);
    return panel;
}

Panel heatmap(std::string_view title, std::span<const std::string> rows,
              std::span<const std::string> columns, std::span<const double> values, Range range) {
    constexpr double top = 22;
    constexpr double right = small_width - 6;
    double names_width = 24;
    for (const auto& name : rows) {
        names_width = std::clamp(text_width(name, 9.5), names_width, 70.0);
    }
    const double left = names_width + 8;
    const double width = (right - left) / static_cast<double>(columns.size());
    const double height = std::min((right - left) / static_cast<double>(rows.size()), 24.0);
    const double bottom = top + (height * static_cast<double>(rows.size()));

    Panel panel =
        titled_panel(title, small_width, bottom + categories_height(columns, right - left));
    draw_categories(panel, columns, left, right, bottom);
    const auto row_top = [&](std::size_t row) { return top + (static_cast<double>(row) * height); };
    for (std::size_t row = 0; row < rows.size();
         row += static_cast<std::size_t>(std::ceil(10 / height))) {
        panel.write(shortened(rows[row], names_width, 9.5),
                    {left - 4, row_top(row) + (height / 2) + 3.3}, "small end");
    }

    std::array<Path, shade_count> shades;
    shades[0].rectangle({left, top}, right - left, bottom - top);
    Path missing;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Point corner{left + (static_cast<double>(i % columns.size()) * width),
                           row_top(i / columns.size())};
        if (!std::isfinite(values[i])) {
            missing.segment(corner, {corner.x + width, corner.y + height});
        } else if (const long shade = std::lround(darkness(values[i], range) * (shade_count - 1));
                   shade > 0) {
            // A tenth wider, or rounding would leave hairlines between cells.
            shades.at(static_cast<std::size_t>(shade)).rectangle(corner, width + 0.1, height + 0.1);
        }
    }
    for (std::size_t shade = 0; shade < shade_count; ++shade) {
        if (!shades.at(shade).data().empty()) {
            panel.draw(shades.at(shade), "cell", shade_colour(shade));
        }
    }
    panel.draw(missing, {}, colour::grey);
    return panel;
}

Panel heatmap_key(Range range) {
    constexpr double left = 32;
    constexpr double step = 6;
    Panel panel{.width = small_width + 24, .height = 28, .description = "Colour scale"};
    for (std::size_t shade = 0; shade < shade_count; ++shade) {
        panel.draw(Path().rectangle({left + (step * static_cast<double>(shade)), 2}, step, 9),
                   "cell", shade_colour(shade));
    }
    std::vector<AxisTick> ticks = Scale(range, 0, 1).ticks(5);
    for (auto& tick : ticks) {
        tick.value = darkness(tick.value, range);
    }
    draw_base_axis(panel, Scale({.low = 0, .high = 1}, left, left + (step * shade_count)), ticks,
                   11);
    return panel;
}

} // namespace rostrum::reports
