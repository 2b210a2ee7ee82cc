#include "document/svg.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "charts/charts.hpp"
#include "document/templates.hpp"

namespace rostrum::reports {
namespace {

long pixels(double length) {
    return std::lround(length);
}

std::string panel_svg(const Panel& panel, Point corner) {
    Value shapes = Value::list();
    for (const SvgPath& shape : panel.shapes) {
        Value item = Value::object({{"look", shape.look}, {"colour", shape.colour}});
        item["path_markup"] = shape.path;
        shapes.push_back(std::move(item));
    }
    Value labels = Value::list();
    for (const Label& label : panel.labels) {
        const auto place = fmt::format("translate({} {}){}", pixels(label.at.x), pixels(label.at.y),
                                       label.slanted ? " rotate(-60)" : "");
        labels.push_back(Value::list({label.look, place, label.text}));
    }
    Value data = Value::object({{"x", pixels(corner.x)},
                                {"y", pixels(corner.y)},
                                {"width", pixels(panel.width)},
                                {"height", pixels(panel.height)},
                                {"description", panel.description}});
    data["shapes"] = std::move(shapes);
    data["labels"] = std::move(labels);
    return render("panel.svg", data);
}

/// The figure's panels follow `markup`, which takes up `extent`.
std::string file_svg(const Figure& figure, std::string markup, Point extent) {
    constexpr double gap = 8;
    const double widest_row = markup.empty() ? 970 : extent.x;
    extent.y += gap;
    for (const auto* panels : {&figure.keys, &figure.panels}) {
        Point corner{gap, extent.y};
        for (const Panel& panel : *panels) {
            if (corner.x > gap && corner.x + panel.width > widest_row) corner = {gap, extent.y};
            markup += panel_svg(panel, corner);
            corner.x += panel.width + gap;
            extent = {std::max(extent.x, corner.x),
                      std::max(extent.y, corner.y + panel.height + gap)};
        }
    }
    return render("figure.svg", Value::object({{"width", pixels(extent.x)},
                                               {"height", pixels(extent.y)},
                                               {"title", figure.title},
                                               {"caption", figure.caption},
                                               {"panels_markup", markup}}));
}

} // namespace

std::string inline_svg(std::span<const Panel> panels) {
    std::string markup;
    for (const Panel& panel : panels) markup += panel_svg(panel, {});
    return markup;
}

std::string standalone_svg(const Figure& figure) {
    return file_svg(figure, {}, {});
}

std::string standalone_svg(const Player& player) {
    constexpr double width = 720;
    Figure figure{
        .id = player.id, .title = player.set + ": " + player.title, .caption = player.caption};
    for (const RollTrack& track : player.roll.tracks) {
        figure.keys.push_back(legend_key(
            track.name, {.colour = track.colour, .marker = Marker::none, .stroke = "solid"}));
    }
    for (const Remark& remark : player.remarks)
        figure.caption += fmt::format(" {} {}: {}", remark.label, remark.place, remark.text);
    return file_svg(figure, roll_svg(player.roll), {width, roll_height});
}

} // namespace rostrum::reports
