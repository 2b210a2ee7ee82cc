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
    std::map<double, results::RankedCandidate> candidates{};
};

std::string line_name(const Set& set, std::string_view parameter) {
    std::vector<std::string> words;
    for (const auto& [label, value] : members(set.labels)) {
        if (label != parameter) {
            words.push_back(value.is_text() ? text(value)
                                            : fmt::format("{} = {}", label, setting_text(value)));
        }
    }
    return words.empty() ? text(set.provenance.generator)
                         : fmt::format("{}", fmt::join(words, ", "));
}

std::vector<SweepLine> sweep_lines(const Selection& shown, std::string_view parameter) {
    std::vector<SweepLine> lines;
    std::vector<const results::RankedCandidate*> in_order;
    for (const results::RankedCandidate& candidate : shown.ranked) in_order.push_back(&candidate);
    std::ranges::sort(in_order, {}, [](const auto* candidate) { return &candidate->set; });
    for (const results::RankedCandidate* candidate : in_order) {
        const double value = number(candidate->set.labels[parameter]);
        if (std::isnan(value)) continue;
        const std::string name = line_name(candidate->set, parameter);
        const auto line = std::ranges::find_if(lines, [&](const SweepLine& other) {
            return other.name == name && !other.candidates.contains(value);
        });
        (line == lines.end() ? lines.emplace_back(name) : *line)
            .candidates.emplace(value, *candidate);
    }
    std::erase_if(lines, [&](const SweepLine& line) {
        return std::ranges::none_of(line.candidates, [&](const auto& point) {
            return shown.is_detailed(point.second.set.name);
        });
    });
    return lines;
}

/// `measure` gives the height and the interval of one candidate.
Panel sweep_panel(LineChart chart, const std::vector<SweepLine>& lines, const auto& measure) {
    std::set<double> swept;
    for (const auto& line : lines) {
        Series series{.style = series_style(chart.series.size())};
        for (const auto& [value, candidate] : line.candidates) {
            const auto [height, spread] = measure(candidate);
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

Panel feature_sweep(const Selection& shown, const Feature& feature, const std::string& parameter,
                    const std::vector<SweepLine>& lines) {
    if (!feature.axes.empty()) {
        return sweep_panel({.title = feature.title + " (OA)", .axis = parameter}, lines,
                           [&](const results::RankedCandidate& candidate) {
                               const auto& figures = candidate.comparison.features.of(feature.key);
                               return std::pair(figures.oa, figures.oa_interval);
                           });
    }
    const double level = feature.means(shown.sets.front())[0];
    return sweep_panel(
        {.title = feature.title, .axis = parameter, .level = level}, lines,
        [&](const results::RankedCandidate& candidate) {
            const auto& figures = candidate.set.features.of(feature.key);
            const double mean = figures.mean.at(0);
            const double error = figures.sd.at(0) / std::sqrt(static_cast<double>(figures.defined));
            return std::pair(mean, Interval{.low = mean - (2 * error), .high = mean + (2 * error)});
        });
}

Figure sweep_figure(const Selection& shown, const std::string& parameter) {
    const auto lines = sweep_lines(shown, parameter);
    Figure figure{.id = "sweep-" + parameter,
                  .title = "The effect of " + parameter,
                  .caption = "The score, and the overlap (OA) of each feature with several "
                             "entries, with 95% intervals. The "
                             "mean of each other feature, with two standard errors."};
    if (std::ranges::none_of(lines,
                             [](const SweepLine& line) { return line.candidates.size() > 1; })) {
        return figure;
    }
    for (const auto& line : lines) {
        figure.keys.push_back(legend_key(line.name, series_style(figure.keys.size())));
    }
    figure.keys.push_back(legend_key(
        "Real music", {.colour = colour::ink, .marker = Marker::none, .stroke = "dashed"}));
    const double ceiling = lines[0].candidates.begin()->second.rank.ceiling;
    figure.panels.push_back(sweep_panel({.title = "Score", .axis = parameter, .level = ceiling},
                                        lines, [](const results::RankedCandidate& candidate) {
                                            return std::pair(candidate.rank.score,
                                                             candidate.rank.score_interval);
                                        }));
    for (const auto& feature : shown.features) {
        figure.panels.push_back(feature_sweep(shown, feature, parameter, lines));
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

void add_sweeps(Document& document, const Selection& shown) {
    std::set<std::string> parameters;
    for (const Set& set : shown.sets) {
        for (const auto& [label, value] : members(set.labels)) {
            parameters.emplace(label);
        }
    }
    document.section("Sweeps");
    for (const auto& parameter : parameters) {
        document.add(sweep_figure(shown, parameter));
    }
}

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
