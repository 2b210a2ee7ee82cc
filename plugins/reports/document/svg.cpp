#include "document/svg.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "document/templates.hpp"
#include "text/escape.hpp"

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

} // namespace

std::string inline_svg(std::span<const Panel> panels) {
    std::string markup;
    for (const Panel& panel : panels) markup += panel_svg(panel, {});
    return markup;
}

std::vector<Figure> standalone_figures(const Document& document) {
    std::vector<Figure> figures;
    for (const Figure* figure : document.all<Figure>()) figures.push_back(*figure);
    for (int count = 0; const Players* players : document.all<Players>()) {
        for (const Player& player : *players) {
            figures.push_back(
                {.id = slug(fmt::format("roll-{:02}-{}-{}", ++count, player.set, player.title)),
                 .title = player.set + ": " + player.title,
                 .caption = player.caption,
                 .panels = {player.roll}});
        }
    }
    return figures;
}

std::string standalone_svg(const Figure& figure) {
    constexpr double gap = 8;
    constexpr double widest_row = 970;
    std::string markup;
    Point extent{gap, gap};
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

} // namespace rostrum::reports
