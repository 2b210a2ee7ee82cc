// What is known of the models behind the samples: their sweeps and their training.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "charts/charts.hpp"
#include "content/sections.hpp"

namespace rostrum::reports {
namespace {

/// Candidates that differ in the swept parameter alone, by its value.
struct SweepLine {
    std::string name;
    std::map<double, const Value*> comparisons{};
};

std::string line_name(const Value& set, std::string_view parameter) {
    std::vector<std::string> words;
    for (const auto& [label, value] : members(set["labels"])) {
        if (label != parameter) {
            words.push_back(value.is_text() ? text(value)
                                            : fmt::format("{} = {}", label, setting_text(value)));
        }
    }
    return words.empty() ? text(set["provenance"]["generator"])
                         : fmt::format("{}", fmt::join(words, ", "));
}

std::vector<SweepLine> sweep_lines(const Results& results, std::string_view parameter) {
    std::vector<SweepLine> lines;
    for (const Value& comparison : results.comparisons) {
        const Value& set = results.set(comparison["candidate"]);
        const double value = number(set["labels"][parameter]);
        if (std::isnan(value)) {
            continue;
        }
        const std::string name = line_name(set, parameter);
        const auto line = std::ranges::find_if(lines, [&](const SweepLine& other) {
            return other.name == name && !other.comparisons.contains(value);
        });
        (line == lines.end() ? lines.emplace_back(name) : *line).comparisons[value] = &comparison;
    }
    return lines;
}

/// `measure` gives the height and the interval of one comparison.
Panel sweep_panel(LineChart chart, const std::vector<SweepLine>& lines, const auto& measure) {
    std::set<double> swept;
    for (const auto& line : lines) {
        Series series{.style = series_style(chart.series.size())};
        for (const auto& [value, comparison] : line.comparisons) {
            const auto [height, spread] = measure(*comparison);
            series.points.push_back({value, height});
            series.intervals.push_back(spread);
            swept.insert(value);
        }
        chart.series.push_back(std::move(series));
    }
    for (const double value : swept) {
        chart.ticks.push_back({.value = value, .text = fmt::format("{:g}", value)});
    }
    return line_chart(chart, small_width, 170);
}

Panel feature_sweep(const Results& results, const Feature& feature, const std::string& parameter,
                    const std::vector<SweepLine>& lines) {
    if (!feature.axes.empty()) {
        return sweep_panel({.title = feature.title + " (OA)", .axis = parameter}, lines,
                           [&](const Value& comparison) {
                               const Value& figures = comparison["features"][feature.key];
                               return std::pair(number(figures["oa"]),
                                                interval(figures["oa_interval"]));
                           });
    }
    const double level = feature.figures(results.sets.front(), "mean")[0];
    return sweep_panel(
        {.title = feature.title, .axis = parameter, .level = level}, lines,
        [&](const Value& comparison) {
            const Value& figures = results.set(comparison["candidate"])["features"][feature.key];
            const double mean = number(figures["mean"]);
            const double error = number(figures["sd"]) / std::sqrt(number(figures["defined"]));
            return std::pair(mean, Interval{.low = mean - (2 * error), .high = mean + (2 * error)});
        });
}

Figure sweep_figure(const Results& results, const std::string& parameter) {
    const auto lines = sweep_lines(results, parameter);
    Figure figure{.id = "sweep-" + parameter,
                  .title = "The effect of " + parameter,
                  .caption = "The score, and the overlap (OA) of each feature with several "
                             "entries, with 95% intervals. The "
                             "mean of each other feature, with two standard errors."};
    if (std::ranges::none_of(lines,
                             [](const SweepLine& line) { return line.comparisons.size() > 1; })) {
        return figure;
    }
    for (const auto& line : lines) {
        figure.keys.push_back(legend_key(line.name, series_style(figure.keys.size())));
    }
    figure.keys.push_back(legend_key(
        "Real music", {.colour = colour::ink, .marker = Marker::none, .stroke = "dashed"}));
    const double ceiling = number((*lines[0].comparisons.begin()->second)["ceiling"]);
    figure.panels.push_back(sweep_panel(
        {.title = "Score", .axis = parameter, .level = ceiling}, lines,
        [](const Value& comparison) {
            return std::pair(number(comparison["score"]), interval(comparison["score_interval"]));
        }));
    for (const auto& feature : results.features) {
        figure.panels.push_back(feature_sweep(results, feature, parameter, lines));
    }
    return figure;
}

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

void add_sweeps(Document& document, const Results& results) {
    std::set<std::string> parameters;
    for (const Value& set : results.sets) {
        for (const auto& [label, value] : members(set["labels"])) {
            parameters.emplace(label);
        }
    }
    document.section("Sweeps");
    for (const auto& parameter : parameters) {
        document.add(sweep_figure(results, parameter));
    }
}

void add_training(Document& document, const Results& results) {
    Figure figure{
        .id = "training",
        .title = "Training curves",
        .caption =
            "Each model has its own loss and its own scale: heights do not compare across panels."};
    std::map<std::string, Style> styles;
    std::set<std::string> drawn;
    for (const Value& set : results.sets) {
        const Value& curve = set["provenance"]["training_curve"];
        const auto steps = numbers(curve["step"]);
        // One model is often sampled in several ways.
        if (steps.empty() || !drawn.insert(setting_text(curve)).second) {
            continue;
        }
        const std::string model = text(set["labels"]["model"]);
        LineChart chart{.title = model.empty() ? text(set["name"]) : model, .axis = "step"};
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
