// Figures against each label that is a number: swept parameters, and the fields of a path.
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

struct Height {
    double value = undefined;
    Interval interval{};
};

/// A candidate, or in a study a system at one checkpoint.
struct SweepPoint {
    const Value* labels;
    /// Its system or generator, which the labels need not name.
    std::string family;
    bool is_detailed = false;
    /// One for each panel.
    std::vector<Height> heights{};
};

struct Sweep {
    std::string caption;
    std::vector<SweepPoint> points{};
    std::vector<LineChart> panels{};

    /// `height` is given each of `items`, which stand in the order of the points.
    void add_panel(std::string title, double level, const auto& items, const auto& height) {
        panels.push_back({.title = std::move(title), .axis = {}, .level = level});
        for (std::size_t i = 0; i < points.size(); ++i)
            points[i].heights.push_back(height(items[i]));
    }
};

Height feature_height(const Feature& feature, const results::RankedCandidate& candidate) {
    if (!feature.axes.empty()) {
        const auto& figures = candidate.comparison.features.of(feature.key);
        return {figures.oa, figures.oa_interval};
    }
    const auto& figures = candidate.set.features.of(feature.key);
    const double mean = figures.mean.at(0);
    const double error = figures.sd.at(0) / std::sqrt(static_cast<double>(figures.defined));
    return {mean, {.low = mean - (2 * error), .high = mean + (2 * error)}};
}

Sweep sweep_of_candidates(const Selection& shown) {
    Sweep sweep{"Scores, and the overlap (OA) of each feature with several entries, with 95% "
                "intervals. The mean of each other feature, with two standard errors."};
    std::vector<const results::RankedCandidate*> in_order;
    in_order.reserve(shown.ranked.size());
    for (const results::RankedCandidate& candidate : shown.ranked) in_order.push_back(&candidate);
    std::ranges::sort(in_order, {}, [](const auto* candidate) { return &candidate->set; });
    for (const auto* candidate : in_order) {
        const Set& set = candidate->set;
        sweep.points.push_back(
            {&set.labels, text(set.provenance.generator), shown.is_detailed(set.name)});
    }
    const Comparison& first = in_order.front()->comparison;
    if (first.pairing) {
        sweep.add_panel("Paired score", undefined, in_order, [](const auto* candidate) {
            const auto paired = candidate->rank.paired_score.value_or(results::PairedFigure());
            return Height{paired.mean, paired.interval};
        });
    }
    sweep.add_panel("Score", first.ceiling, in_order, [](const auto* candidate) {
        return Height{candidate->comparison.score, candidate->comparison.score_interval};
    });
    for (const std::string& aspect : shown.all.aspect_names()) {
        sweep.add_panel(heading(text(aspect)), first.aspect(aspect).ceiling, in_order,
                        [&](const auto* candidate) {
                            const auto scored = candidate->comparison.aspect(aspect);
                            return Height{scored.score, scored.score_interval};
                        });
    }
    for (const Feature& feature : shown.features) {
        const bool is_number = feature.axes.empty();
        sweep.add_panel(feature.title + (is_number ? "" : " (OA)"),
                        is_number ? feature.means(shown.sets.front())[0] : undefined, in_order,
                        [&](const auto* candidate) { return feature_height(feature, *candidate); });
    }
    return sweep;
}

/// The system's name without the labels that follow it.
std::string family_of(const results::StudyRow& row) {
    std::string name = row.system.substr(0, row.system.find('['));
    for (const std::string& label : row.labels.keys())
        name = name.substr(0, name.find(" " + label + "="));
    return text(name);
}

Sweep sweep_of_study(const Selection& shown, const results::Study& study) {
    Sweep sweep{"Means over seeds with 95% intervals, as measured at each point."};
    const std::vector<results::StudyRow>& rows = study.checkpoints;
    for (const results::StudyRow& row : rows)
        sweep.points.push_back({&row.labels, family_of(row), shown.is_detailed(row.system)});
    const auto add = [&](std::string title, double level, const auto& read) {
        sweep.add_panel(std::move(title), level, rows, [&](const results::StudyRow& row) {
            const results::SeedMean& share = read(row);
            return Height{share.mean, share.interval};
        });
    };
    const Comparison& first = shown.ranked.front().comparison;
    if (first.pairing) {
        add("Paired score", undefined,
            [](const auto& row) { return row.paired_score.value_or(results::SeedMean()); });
    }
    for (const auto& [metric, leader] : study.systems.front().paired) {
        if (!std::isnan(leader.mean))
            add(heading(text(metric)), undefined,
                [&](const auto& row) { return row.paired.of(metric); });
    }
    add(first.pairing ? "Unpaired score" : "Score", first.ceiling,
        [](const auto& row) { return row.score; });
    for (const std::string& aspect : shown.all.aspect_names()) {
        add(heading(text(aspect)), first.aspect(aspect).ceiling,
            [&](const auto& row) { return row.aspects.of(aspect); });
    }
    for (const Feature& feature : shown.features) {
        if (!first.aspects)
            add(feature.title + " (OA)", undefined,
                [&](const auto& row) { return row.features.of(feature.key); });
    }
    if (const auto audit = results::copy_audit(first)) {
        sweep.caption += " The copied share is that of the seed which copies most.";
        sweep.add_panel("Copied share", audit->baseline_share, rows,
                        [](const results::StudyRow& row) { return Height{row.copied_share}; });
    }
    return sweep;
}

/// Points that differ in one label alone, by its value.
struct SweepLine {
    std::string name;
    std::map<double, const SweepPoint*> points{};
};

std::string line_name(const Sweep& sweep, const SweepPoint& point, std::string_view parameter) {
    std::vector<std::string> words;
    for (const auto& [label, value] : members(*point.labels)) {
        if (label != parameter) {
            words.push_back(value.is_text() ? text(value)
                                            : fmt::format("{} = {}", label, setting_text(value)));
        }
    }
    const auto is_kin = [&](const SweepPoint& other) { return other.family == point.family; };
    const auto names_family = [&](const auto& word) { return word.starts_with(point.family); };
    if (words.empty() ||
        !(std::ranges::all_of(sweep.points, is_kin) || std::ranges::any_of(words, names_family)))
        words.insert(words.begin(), point.family);
    return fmt::format("{}", fmt::join(words, ", "));
}

std::vector<SweepLine> sweep_lines(const Sweep& sweep, std::string_view parameter) {
    std::vector<SweepLine> lines;
    for (const SweepPoint& point : sweep.points) {
        const double value = number((*point.labels)[parameter]);
        if (std::isnan(value)) continue;
        const std::string name = line_name(sweep, point, parameter);
        const auto line = std::ranges::find_if(lines, [&](const SweepLine& other) {
            return other.name == name && !other.points.contains(value);
        });
        (line == lines.end() ? lines.emplace_back(name) : *line).points.emplace(value, &point);
    }
    std::erase_if(lines, [](const SweepLine& line) {
        return std::ranges::none_of(line.points,
                                    [](const auto& point) { return point.second->is_detailed; });
    });
    if (lines.size() > most_detailed) lines.resize(most_detailed);
    return lines;
}

/// Learning rates and the like grow by factors, and would crowd one end of a linear axis.
bool needs_log_axis(const std::set<double>& values) {
    const double least = *values.begin();
    const double most = *values.rbegin();
    double linear_gap = 1;
    double log_gap = 1;
    for (auto low = values.begin(), high = std::next(low); high != values.end(); low = high++) {
        linear_gap = std::min(linear_gap, (*high - *low) / (most - least));
        log_gap = std::min(log_gap, std::log(*high / *low) / std::log(most / least));
    }
    return least > 0 && log_gap > 2 * linear_gap;
}

Panel sweep_panel(LineChart chart, std::size_t panel, const std::vector<SweepLine>& lines) {
    std::set<double> swept;
    for (const SweepLine& line : lines) {
        for (const auto& [value, point] : line.points) swept.insert(value);
    }
    const bool is_log = needs_log_axis(swept);
    const auto place = [&](double value) { return is_log ? std::log(value) : value; };
    if (is_log) chart.axis += " (log scale)";
    for (const double value : swept)
        chart.ticks.push_back({.value = place(value), .text = fmt::format("{:.9g}", value)});
    for (const SweepLine& line : lines) {
        Series series{.style = series_style(chart.series.size())};
        for (const auto& [value, point] : line.points) {
            series.points.push_back({place(value), point->heights[panel].value});
            series.intervals.push_back(point->heights[panel].interval);
        }
        chart.series.push_back(std::move(series));
    }
    return line_chart(chart, small_width, 170);
}

Figure sweep_figure(const Sweep& sweep, const std::string& parameter) {
    const auto lines = sweep_lines(sweep, parameter);
    Figure figure{.id = "sweep-" + parameter,
                  .title = "The effect of " + parameter,
                  .caption = sweep.caption};
    if (std::ranges::none_of(lines, [](const SweepLine& line) { return line.points.size() > 1; }))
        return figure;
    for (const SweepLine& line : lines) {
        figure.keys.push_back(legend_key(line.name, series_style(figure.keys.size())));
    }
    figure.keys.push_back(legend_key(
        "Real music", {.colour = colour::ink, .marker = Marker::none, .stroke = "dashed"}));
    for (LineChart chart : sweep.panels) {
        chart.axis = parameter;
        figure.panels.push_back(sweep_panel(std::move(chart), figure.panels.size(), lines));
    }
    return figure;
}

} // namespace

void add_sweeps(Document& document, const Selection& shown) {
    if (shown.ranked.empty()) return;
    const auto& study = shown.all.study;
    const Sweep sweep = study ? sweep_of_study(shown, *study) : sweep_of_candidates(shown);
    std::set<std::string> parameters;
    for (const SweepPoint& point : sweep.points)
        parameters.insert(point.labels->keys().begin(), point.labels->keys().end());
    for (const std::string& parameter : parameters) document.add(sweep_figure(sweep, parameter));
}

} // namespace rostrum::reports
