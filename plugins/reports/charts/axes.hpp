/// Ranges, round tick values and the frame that charts share.
#pragma once

#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "charts/panel.hpp"

namespace rostrum::reports {

/// The values that an axis must show. It starts empty and ignores undefined values.
struct Range {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    void include(double value);
    void include(std::span<const double> values);
};

struct AxisTick {
    double value = 0;
    std::string text;
};

/// Maps a range onto the pixels from `start` to `end`. An empty or constant range is widened.
class Scale {
public:
    Scale(Range range, double start, double end);

    double operator()(double value) const;
    /// About `count` round values within the range.
    std::vector<AxisTick> ticks(int count) const;
    /// The same scale, grown to end on ticks.
    Scale rounded_out(int count) const;
    double start() const { return start_; }
    double end() const { return end_; }

private:
    double tick_step(int count) const;

    Range range_;
    double start_;
    double end_;
    double step_ = 0; ///< Between ticks, once the range ends on them.
};

/// The width of a small multiple: four fill a wide page, and two a narrow one.
inline constexpr double small_width = 232;

Panel titled_panel(std::string_view title, double width, double height);
/// Level grid lines from `left` to `right`, with their values to the left.
void draw_value_axis(Panel& panel, const Scale& y, double left, double right);
/// A base line at `bottom`, with the ticks below it.
void draw_base_axis(Panel& panel, const Scale& x, std::span<const AxisTick> ticks, double bottom);

/// The height that `draw_categories` needs for these names.
double categories_height(std::span<const std::string> names, double width);
/// Names under equal columns between `left` and `right`: slanted if they are wide, thinned out if
/// they are many.
void draw_categories(Panel& panel, std::span<const std::string> names, double left, double right,
                     double bottom);

} // namespace rostrum::reports
