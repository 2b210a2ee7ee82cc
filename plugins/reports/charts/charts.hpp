/// Every kind of chart that a report shows. Undefined values leave gaps.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "charts/axes.hpp"
#include "charts/panel.hpp"
#include "text/numbers.hpp"

namespace rostrum::reports {

/// One entry of a legend. A stroke of `solid` or `wash` shows a patch, and `upright` the mark of a
/// target.
Panel legend_key(std::string_view text, Style style);

struct IntervalRow {
    std::string name; ///< Empty to continue the row above, as another mark of the same thing.
    double value = undefined;
    Interval interval{};
    double target = undefined; ///< Marked with an upright stroke.
    std::string text{};        ///< Printed at the right.
    Style style{};
};

struct IntervalChart {
    std::string title{};
    std::string axis{};
    Range range{}; ///< Shown even where no row reaches.
    std::vector<IntervalRow> rows{};
};

/// A point with its interval on each row. Below 500 pixels the names stand above their rows.
Panel interval_chart(const IntervalChart& chart, double width);

/// Bars for `values`, with a stroke across each at the height of `baseline`, which may be empty.
Panel bar_chart(std::string_view title, std::span<const std::string> names,
                std::span<const double> values, std::span<const double> baseline, Range range);

/// `values` are row-major. Without negative values the shades follow the square root, so that rare
/// cells still show.
Panel heatmap(std::string_view title, std::span<const std::string> rows,
              std::span<const std::string> columns, std::span<const double> values, Range range);
Panel heatmap_key(Range range);

struct Curve {
    std::span<const double> heights; ///< At equal steps over the chart's range.
    Style style;
};

/// Curves over `range`, with the area that the first two share shaded.
Panel density_chart(std::string_view title, std::string_view note, Range range,
                    std::span<const Curve> curves);

struct Series {
    std::vector<Point> points{};
    std::vector<Interval> intervals{}; ///< Empty, or one for each point.
    Style style{};
};

struct LineChart {
    std::string title;
    std::string axis;              ///< Names the horizontal axis.
    std::vector<AxisTick> ticks{}; ///< Along it; round values if empty.
    double level = undefined;      ///< Marked with a dashed line.
    std::vector<Series> series{};
};

Panel line_chart(const LineChart& chart, double width, double height);

} // namespace rostrum::reports
