// Legends, and points with intervals.
#include <algorithm>
#include <array>
#include <cmath>

#include "charts/charts.hpp"

namespace rostrum::reports {
namespace {

constexpr double name_font = 13;

void draw_interval_row(Panel& panel, const IntervalRow& row, const Scale& x, double y) {
    if (std::isfinite(row.target)) {
        panel.draw(Path().segment({x(row.target), y - 8}, {x(row.target), y + 8}), "thick",
                   colour::ink);
    }
    if (std::isfinite(row.interval.low) && std::isfinite(row.interval.high)) {
        panel.draw(Path().segment({x(row.interval.low), y}, {x(row.interval.high), y}), "thick",
                   row.style.colour);
    }
    if (std::isfinite(row.value)) {
        panel.draw(Path().marker(row.style.marker, {x(row.value), y}, 4), "solid",
                   row.style.colour);
    }
}

} // namespace

Panel legend_key(std::string_view text, Style style) {
    const std::string shown = shortened(text, 300, 11);
    Panel panel{
        .width = 36 + text_width(shown, 11), .height = 18, .description = std::string(text)};
    if (style.stroke == "solid" || style.stroke == "wash") {
        panel.draw(Path().rectangle({4, 3}, 16, 12), style.stroke, style.colour);
    } else if (style.stroke == "upright") {
        panel.draw(Path().segment({16, 2}, {16, 16}), "thick", style.colour);
    } else {
        panel.draw(Path().segment({1, 9}, {23, 9}), style.stroke, style.colour);
    }
    panel.draw(Path().marker(style.marker, {12, 9}, 3.5), "solid", style.colour);
    panel.write(shown, {28, 13});
    return panel;
}

Panel interval_chart(const IntervalChart& chart, double width) {
    const bool stacked = width < 500;
    Range range = chart.range;
    double names_width = 0;
    double texts_width = 0;
    for (const auto& row : chart.rows) {
        range.include(std::array{row.value, row.interval.low, row.interval.high, row.target});
        names_width = std::max(names_width, text_width(row.name, name_font));
        texts_width = std::max(texts_width, text_width(row.text, 11));
    }
    const double right = width - texts_width - 18;
    names_width = stacked ? width - 14 : std::min(names_width, 0.42 * width);
    const int tick_count = stacked ? 4 : 7;
    const Scale x = Scale(range, stacked ? 14 : names_width + 20, right).rounded_out(tick_count);

    Panel panel = titled_panel(chart.title, width, 0);
    panel.description = chart.title.empty() ? chart.axis : chart.title;
    const double top = chart.title.empty() ? 2 : 22;
    double y = top;
    Path grid;
    const auto ticks = x.ticks(tick_count);
    for (const auto& row : chart.rows) {
        if (!row.name.empty()) {
            y += stacked ? 20 : 8;
            const Point at = stacked ? Point{2, y - 4} : Point{names_width + 4, y + 13.5};
            panel.write(shortened(row.name, names_width, name_font), at,
                        stacked ? "name" : "name end");
        }
        // Grid lines break for names that stand above their rows.
        const double reach = stacked ? 0 : 8;
        for (const auto& tick : ticks) {
            grid.segment({x(tick.value), y - reach}, {x(tick.value), y + 18 + reach});
        }
        draw_interval_row(panel, row, x, y + 9);
        panel.write(row.text, {width - 2, y + 13}, "end");
        y += 18;
    }
    panel.draw(grid, {}, colour::grid);
    if (!panel.shapes.empty()) {
        std::ranges::rotate(panel.shapes, panel.shapes.end() - 1);
    }
    draw_base_axis(panel, x, ticks, y + 8);
    panel.write(chart.axis, {(x.start() + right) / 2, y + 37}, "middle");
    panel.height = y + (chart.axis.empty() ? 28 : 42);
    return panel;
}

} // namespace rostrum::reports
