#include "content/paired.hpp"

#include <fmt/format.h>

#include "charts/charts.hpp"
#include "content/sections.hpp"

namespace rostrum::reports {
namespace {

constexpr std::string_view chance_caption =
    "Chance is what the same outputs score against targets that are not theirs.";

results::PairedFigure paired_figure(const Comparison& comparison, const std::string& metric) {
    return comparison.paired ? comparison.paired->of(metric) : results::PairedFigure();
}

IntervalRow paired_row(const std::string& system, const results::PairedFigure& figure) {
    return {.name = text(system),
            .value = figure.mean,
            .interval = figure.interval,
            .target = figure.chance,
            .text = fixed(figure.mean, 3) + ' ' + bracketed(figure.interval, 3)};
}

std::string with_direction(const results::PairMetricDescription& metric) {
    return heading(text(metric.name)) + (metric.better == "lower" ? " (less is better)" : "");
}

/// A row for each metric and system, since the metrics are too many for columns.
Table pair_table(const Selection& shown, const results::Findings& findings,
                 std::span<const results::PairMetricDescription> metrics) {
    Table table{.id = "pairs",
                .title = "Each output against its own target",
                .caption = fmt::format("Means over the targets, with 95% intervals. {} The last "
                                       "column is each target against itself.",
                                       chance_caption),
                .columns = {"Metric", "System", "Mean", "Chance", "Targets"},
                .text_columns = 2};
    const auto ranked = findings.ranked();
    for (const results::PairMetricDescription& metric : metrics) {
        std::string label = with_direction(metric);
        for (const auto& [rank, comparison, set] : ranked) {
            const auto [mean, ends, chance, target] = paired_figure(comparison, metric.name);
            if (std::isnan(mean) || !shown.is_detailed(rank.candidate)) continue;
            table.rows.push_back({{std::exchange(label, "")},
                                  {text(rank.candidate)},
                                  estimate_cell(mean, ends),
                                  {fixed(chance, 3)},
                                  {fixed(target, 3)}});
        }
    }
    return table;
}

} // namespace

Figure paired_ranking_figure(const Selection& shown) {
    IntervalChart chart{.axis = "Paired score"};
    for (const auto& [rank, comparison, set] : shown.best)
        chart.rows.push_back(
            paired_row(rank.candidate, rank.paired_score.value_or(results::PairedFigure())));
    return {
        .id = "ranking",
        .title = "Closeness of each output to its own target",
        .caption = std::string(chance_caption),
        .keys = {legend_key("Paired score and 95% interval", {}),
                 legend_key("Chance",
                            {.colour = colour::ink, .marker = Marker::none, .stroke = "upright"})},
        .panels = {interval_chart(chart, wide_width)},
        .narrow = {interval_chart(chart, narrow_width)}};
}

void add_paired_columns(Table& ranking, const Selection& shown) {
    const auto score = std::ranges::find(ranking.columns, "Score");
    const auto place = score - ranking.columns.begin();
    *score = "Unpaired";
    ranking.columns.insert(score, {"Missing", "Paired", "Chance"});
    ranking.caption +=
        " The paired score ranks; the unpaired one and its ceiling judge the outputs as a set.";
    for (std::size_t i = 0; i < shown.ranked.size(); ++i) {
        const auto& pairing = shown.ranked[i].comparison.pairing;
        const auto [mean, ends, chance, target] =
            pairing ? pairing->score : results::PairedFigure();
        ranking.rows[i].insert(ranking.rows[i].begin() + place,
                               {{std::to_string(pairing ? pairing->missing : 0)},
                                estimate_cell(mean, ends),
                                {fixed(chance, 3)}});
    }
}

void add_pairs(Document& document, const Selection& shown) {
    if (!shown.all.pair_metrics) return;
    document.section("Pair by pair");
    document.add(pair_table(shown, shown.all, *shown.all.pair_metrics));
    for (const results::Part& part : shown.all.parts) {
        const std::string name = fmt::format("{} {}", text(part.by), text(part.name));
        Table table = pair_table(shown, part, *shown.all.pair_metrics);
        table.id += '-' + name;
        table.title += ", for " + name;
        document.add(std::move(table), {.summary = "Pairs of " + name});
    }
}

} // namespace rostrum::reports
