#include "charts/axes.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "text/numbers.hpp"

namespace rostrum::reports {
namespace {

constexpr double category_font = 9.5;
constexpr double widest_category = 80;

double category_width(std::span<const std::string> names) {
    double widest = 0;
    for (const auto& name : names) {
        widest = std::max(widest, text_width(name, category_font));
    }
    return std::min(widest, widest_category);
}

bool categories_slant(std::span<const std::string> names, double width) {
    return category_width(names) * static_cast<double>(names.size()) > width;
}

} // namespace

void Range::include(double value) {
    if (std::isfinite(value)) {
        low = std::min(low, value);
        high = std::max(high, value);
    }
}

void Range::include(std::span<const double> values) {
    for (const double value : values) {
        include(value);
    }
}

Scale::Scale(Range range, double start, double end) : range_(range), start_(start), end_(end) {
    const double size = std::max(std::abs(range.low), std::abs(range.high));
    if (range.low > range.high || size < 1e-300) {
        range_ = {.low = 0, .high = 1};
    } else if (range.high - range.low <= 1e-9 * size) {
        range_ = {.low = range.low - (size / 2), .high = range.high + (size / 2)};
    }
}

double Scale::operator()(double value) const {
    return start_ + ((value - range_.low) / (range_.high - range_.low) * (end_ - start_));
}

double Scale::tick_step(int count) const {
    if (step_ > 0) return step_;
    const double rough = (range_.high - range_.low) / count;
    const double decade = std::pow(10.0, std::floor(std::log10(rough)));
    for (const double multiple : {1.0, 2.0, 5.0}) {
        if (rough <= 1.45 * multiple * decade) {
            return multiple * decade;
        }
    }
    return 10 * decade;
}

std::vector<AxisTick> Scale::ticks(int count) const {
    const double step = tick_step(count);
    const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step) + 1e-9)));
    const double first = std::ceil((range_.low / step) - 1e-6);
    std::vector<AxisTick> ticks;
    for (int i = 0; i <= 3 * count && (first + i - 1e-6) * step <= range_.high; ++i) {
        const double value = (first + i) * step;
        const bool thousands = step >= 1000 && value != 0;
        ticks.push_back(
            {.value = value,
             .text = thousands ? fixed(value / 1000, 0) + "k" : fixed(value, decimals)});
    }
    return ticks;
}

Scale Scale::rounded_out(int count) const {
    const double step = tick_step(count);
    const Range grown{.low = std::floor((range_.low / step) + 1e-6) * step,
                      .high = std::ceil((range_.high / step) - 1e-6) * step};
    Scale scale(grown, start_, end_);
    scale.step_ = step;
    return scale;
}

Panel titled_panel(std::string_view title, double width, double height) {
    Panel panel{.width = width, .height = height, .description = std::string(title)};
    if (text_width(title, 12) <= width - 6) {
        panel.write(std::string(title), {2, 14}, "title");
        return panel;
    }
    // Two smaller lines, parted after the last separator that leaves room on the first.
    std::size_t cut = 0;
    for (std::size_t i = 0; i < title.size() && i < 200; ++i) {
        if (std::string_view(" ,[/").find(title[i]) != std::string_view::npos &&
            text_width(title.substr(0, i), 10) < width - 12)
            cut = i + 1;
    }
    if (text_width(title, 10) <= width - 6) cut = 0;
    panel.write(std::string(title.substr(0, cut)), {2, 8}, "title long");
    panel.write(shortened(title.substr(cut), width - 6, 10), {2, cut == 0 ? 14.0 : 18.0},
                "title long");
    return panel;
}

void draw_value_axis(Panel& panel, const Scale& y, double left, double right) {
    Path grid;
    for (const auto& [value, text] : y.ticks(4)) {
        grid.segment({left, y(value)}, {right, y(value)});
        panel.write(text, {left - 4, y(value) + 3.5}, "small end");
    }
    panel.draw(grid, {}, colour::grid);
}

void draw_base_axis(Panel& panel, const Scale& x, std::span<const AxisTick> ticks, double bottom) {
    Path axis;
    axis.segment({x.start(), bottom}, {x.end(), bottom});
    double taken = -1000;
    for (const auto& [value, text] : ticks) {
        axis.segment({x(value), bottom}, {x(value), bottom + 3});
        if (const double half = text_width(text, category_font) / 2; x(value) - half > taken) {
            panel.write(text, {x(value), bottom + 14}, "small middle");
            taken = x(value) + half + 2;
        }
    }
    panel.draw(axis, {}, colour::grey);
}

double categories_height(std::span<const std::string> names, double width) {
    return categories_slant(names, width) ? 12 + (0.87 * category_width(names)) : 18;
}

void draw_categories(Panel& panel, std::span<const std::string> names, double left, double right,
                     double bottom) {
    const double column = (right - left) / static_cast<double>(names.size());
    const bool slanted = categories_slant(names, right - left);
    const auto every = static_cast<std::size_t>(slanted ? std::ceil(11 / column) : 1);
    for (std::size_t i = 0; i < names.size(); i += every) {
        const double centre = left + ((static_cast<double>(i) + 0.5) * column);
        panel.labels.push_back(
            {.look = slanted ? "small end" : "small middle",
             .at = slanted ? Point{centre + 3, bottom + 7} : Point{centre, bottom + 12},
             .text = shortened(names[i], widest_category, category_font),
             .slanted = slanted});
    }
}

} // namespace rostrum::reports
