// What is known of the models behind the samples: their training.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "charts/charts.hpp"
#include "content/sections.hpp"

namespace rostrum::reports {
namespace {

Series training_series(const std::vector<double>& steps, const std::vector<double>& losses,
                       Style style) {
    constexpr std::size_t most_points = 300;
    std::vector<Point> points;
    for (std::size_t i = 0; i < std::min(steps.size(), losses.size()); ++i) {
        if (std::isfinite(losses[i])) {
            points.push_back({steps[i], losses[i]});
        }
    }
    Series series{.style = style};
    const std::size_t every = (points.size() / most_points) + 1;
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (i % every == 0 || i + 1 == points.size()) {
            series.points.push_back(points[i]);
        }
    }
    series.style.marker = points.size() > 20 ? Marker::none : style.marker;
    return series;
}

} // namespace

void add_training(Document& document, const Selection& shown) {
    Figure figure{
        .id = "training",
        .title = "Training curves",
        .caption =
            "Each model has its own loss and its own scale: heights do not compare across panels."};
    std::map<std::string, Style> styles;
    std::set<std::string> drawn;
    for (const Set& set : shown.sets) {
        if (!set.provenance.training_curve) continue;
        const Value& curve = *set.provenance.training_curve;
        const auto steps = numbers(curve["step"]);
        // One model is often sampled in several ways.
        if (steps.empty() || !drawn.insert(setting_text(curve)).second) {
            continue;
        }
        const std::string model = text(set.labels["model"]);
        LineChart chart{.title = model.empty() ? text(set.name) : model, .axis = "step"};
        for (const auto& [name, losses] : members(curve)) {
            if (name == "step") {
                continue;
            }
            const auto [style, is_new] =
                styles.try_emplace(std::string(name), series_style(styles.size()));
            if (is_new) {
                figure.keys.push_back(legend_key(name, style->second));
            }
            chart.series.push_back(training_series(steps, numbers(losses), style->second));
        }
        figure.panels.push_back(line_chart(chart, 312, 200));
    }
    document.section("Training");
    document.add(std::move(figure));
}

} // namespace rostrum::reports
