/// What every chart is drawn on: paths and labels, which `assets/panel.svg` turns into SVG.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rostrum::reports {

/// Okabe and Ito's palette, which readers with any common colour blindness can tell apart, and
/// three greys.
namespace colour {
inline constexpr std::string_view blue = "#0072b2";
inline constexpr std::string_view orange = "#e69f00";
inline constexpr std::string_view green = "#009e73";
inline constexpr std::string_view vermilion = "#d55e00";
inline constexpr std::string_view purple = "#cc79a7";
inline constexpr std::string_view sky = "#56b4e9";
inline constexpr std::string_view ink = "#2b3036";
inline constexpr std::string_view grey = "#8a9199";
inline constexpr std::string_view grid = "#e4e7eb";
} // namespace colour

struct Point {
    double x = 0;
    double y = 0;
};

enum class Marker : std::uint8_t { none, circle, square, triangle, diamond };

/// How one series looks. `stroke` is a class of `assets/chart.css`.
struct Style {
    std::string_view colour = colour::blue;
    Marker marker = Marker::circle;
    std::string_view stroke = "line";
};

/// The style of the n-th series. Markers and dashes vary with the colour, so that grey print keeps
/// series apart.
Style series_style(std::size_t index);

/// SVG path data. One path holds all the marks of one look, which keeps pages small and quick to
/// write.
class Path {
public:
    Path& move(Point to);
    Path& line(Point to);
    Path& segment(Point from, Point to) { return move(from).line(to); }
    Path& rectangle(Point corner, double width, double height);
    Path& marker(Marker marker, Point centre, double radius);
    const std::string& data() const { return data_; }

private:
    void command(char letter, double value);
    std::string data_;
    Point pen_;
};

struct SvgPath {
    std::string_view look;
    std::string colour;
    std::string path;
};

struct Label {
    std::string_view look;
    Point at;
    std::string text;
    bool slanted = false;
};

/// One small drawing, in pixels from its top left corner. Looks are classes of `assets/chart.css`.
struct Panel {
    double width = 0;
    double height = 0;
    std::string description; ///< For screen readers and as a tooltip.
    std::vector<SvgPath> shapes{};
    std::vector<Label> labels{};

    void draw(const Path& path, std::string_view look, std::string_view colour);
    void write(std::string text, Point at, std::string_view look = {});
};

/// An estimate in pixels, on the wide side, since the reader's font is not known.
double text_width(std::string_view text, double font_size);
/// `text`, with its middle left out if it is wider than `width`.
std::string shortened(std::string_view text, double width, double font_size);

} // namespace rostrum::reports
