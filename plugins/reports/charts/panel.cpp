#include "charts/panel.hpp"

#include <array>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "text/escape.hpp"

namespace rostrum::reports {
namespace {

double letter_width(char32_t letter) {
    if (letter >= 0x2E80) {
        return 1.0;
    }
    if (std::u32string_view(U" .,:;!|'/()[]fijlrt").find(letter) != std::u32string_view::npos) {
        return 0.34;
    }
    return (letter >= U'A' && letter <= U'Z') || letter == U'm' || letter == U'w' ? 0.8 : 0.59;
}

Point to_tenths(Point point) {
    const auto rounded = [](double value) {
        return std::isfinite(value) ? std::round(10 * value) / 10 : 0;
    };
    return {rounded(point.x), rounded(point.y)};
}

} // namespace

Style series_style(std::size_t index) {
    constexpr std::array colours{colour::blue,      colour::orange, colour::green,
                                 colour::vermilion, colour::purple, colour::sky};
    constexpr std::array markers{Marker::circle, Marker::square, Marker::triangle, Marker::diamond};
    return {.colour = colours.at(index % colours.size()),
            .marker = markers.at(index % markers.size()),
            .stroke = index / colours.size() % 2 == 0 ? "line" : "dotted"};
}

// In tenths of a pixel through integers: a page holds tens of thousands of these.
void Path::command(char letter, double value) {
    const long tenths = std::isfinite(value) ? std::lround(10 * value) : 0;
    if (letter != ' ' || tenths >= 0) data_ += letter;
    if (tenths < 0) data_ += '-';
    const fmt::format_int whole(std::abs(tenths) / 10);
    const long fraction = std::abs(tenths) % 10;
    if (std::abs(tenths) >= 10 || fraction == 0) data_.append(whole.data(), whole.size());
    if (fraction != 0) {
        data_ += '.';
        data_ += static_cast<char>('0' + fraction);
    }
}

Path& Path::move(Point to) {
    pen_ = to_tenths(to);
    command('M', pen_.x);
    command(' ', pen_.y);
    return *this;
}

// Steps are shorter to write than positions. They run between rounded points, so no error builds
// up.
Path& Path::line(Point to) {
    const Point from = std::exchange(pen_, to_tenths(to));
    command(pen_.y == from.y ? 'h' : 'l', pen_.x - from.x);
    if (pen_.y != from.y) command(' ', pen_.y - from.y);
    return *this;
}

Path& Path::rectangle(Point corner, double width, double height) {
    move(corner);
    command('h', width);
    command('v', height);
    command('h', -width);
    data_ += 'z';
    return *this;
}

Path& Path::marker(Marker marker, Point centre, double radius) {
    const auto [x, y] = centre;
    const double reach = 1.25 * radius;
    switch (marker) {
    case Marker::none: return *this;
    case Marker::square:
        return rectangle({x - (0.9 * radius), y - (0.9 * radius)}, 1.8 * radius, 1.8 * radius);
    case Marker::circle:
        move({x - radius, y});
        data_ += fmt::format("a{0} {0} 0 1 0 {1} 0a{0} {0} 0 1 0 -{1} 0", radius, 2 * radius);
        break;
    case Marker::triangle:
        move({x, y - reach}).line({x + reach, y + radius}).line({x - reach, y + radius});
        break;
    case Marker::diamond:
        move({x, y - reach}).line({x + reach, y}).line({x, y + reach}).line({x - reach, y});
        break;
    }
    data_ += 'z';
    return *this;
}

void Panel::draw(const Path& path, std::string_view look, std::string_view colour) {
    if (!path.data().empty()) {
        shapes.push_back({.look = look, .colour = std::string(colour), .path = path.data()});
    }
}

void Panel::write(std::string text, Point at, std::string_view look) {
    if (!text.empty()) {
        labels.push_back({.look = look, .at = at, .text = std::move(text)});
    }
}

double text_width(std::string_view text, double font_size) {
    double width = 0;
    for (const char32_t letter : decode(text)) {
        width += letter_width(letter);
    }
    return width * font_size;
}

std::string shortened(std::string_view text, double width, double font_size) {
    if (text_width(text, font_size) <= width) {
        return std::string(text);
    }
    // Names of one sweep differ at their ends, so both ends stay.
    const std::u32string letters = decode(text);
    std::size_t head = 0;
    std::size_t tail = letters.size();
    for (double room = (width / font_size) - 1.5; room > 0 && head < tail;) {
        room -= letter_width(head <= letters.size() - tail ? letters[head++] : letters[--tail]);
    }
    return encode(letters.substr(0, head) + U'…' + letters.substr(tail));
}

} // namespace rostrum::reports
