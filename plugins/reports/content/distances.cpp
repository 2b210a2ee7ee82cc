#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "charts/charts.hpp"
#include "content/sections.hpp"

namespace rostrum::reports {
namespace {

Table overlap_table(const Selection& shown) {
    Table table{.id = "overlap",
                .title = "Each feature’s term in the score",
                .caption = "The smaller of its two overlaps, from 0 to 1, lowered if the system "
                           "often leaves it undefined. "
                           "Bold marks a difference from the reference beyond noise (energy test, "
                           "Holm-adjusted p < 0.05).",
                .columns = {"Feature"}};
    for (const Comparison& comparison : shown.comparisons) {
        table.columns.push_back(text(comparison.candidate));
    }
    for (const auto& feature : shown.features) {
        auto& row = table.rows.emplace_back();
        row.push_back({feature.title});
        for (const Comparison& comparison : shown.comparisons) {
            const auto& figures = comparison.features.of(feature.key);
            row.push_back({.text = fixed(figures.score, 3), .strong = figures.p_adjusted < 0.05});
        }
    }
    return fitted(std::move(table), "System");
}

Table statistics_table(const Selection& shown, const Comparison& comparison) {
    const std::string candidate = text(comparison.candidate);
    Table table{.id = "statistics-" + candidate,
                .title = fmt::format("{} against {}", candidate, text(comparison.reference)),
                .caption = "Mean distances within the reference (R), within the system (S) and "
                           "between them. OA is the "
                           "overlapping area, with its 95% interval, and KLD the Kullback–Leibler "
                           "divergence, of distances "
                           "within one set against those between. p tests the energy distance, "
                           "with Holm’s correction.",
                .columns = {"Feature", "R", "S", "Between", "OA (R)", "KLD (R)", "OA (S)",
                            "KLD (S)", "Energy", "p"}};
    for (const auto& feature : shown.features) {
        const auto& figures = comparison.features.of(feature.key);
        table.rows.push_back({{feature.title},
                              {rounded(figures.intra_reference_mean)},
                              {rounded(figures.intra_candidate_mean)},
                              {rounded(figures.inter_mean)},
                              estimate_cell(figures.oa, figures.oa_interval, 2),
                              {fixed(figures.kld, 3)},
                              estimate_cell(figures.candidate_oa, figures.candidate_oa_interval, 2),
                              {fixed(figures.candidate_kld, 3)},
                              {rounded(figures.energy)},
                              {p_value(figures.p_adjusted)}});
    }
    return table;
}

Figure density_figure(const Selection& shown, const Comparison& comparison) {
    constexpr Style reference_style{.colour = colour::ink, .marker = Marker::none};
    constexpr Style between_style{.colour = colour::orange, .marker = Marker::none};
    constexpr Style candidate_style{
        .colour = colour::blue, .marker = Marker::none, .stroke = "dashed"};
    const std::string candidate = text(comparison.candidate);
    Figure figure{
        .id = "distances-" + candidate,
        .title = "Distances between pieces: " + candidate,
        .caption =
            "Densities of the distances in each feature. Were the system like the reference, the "
            "three "
            "curves would coincide. A narrow dashed curve on the left means too little variety.",
        .keys = {legend_key("Within the reference", reference_style),
                 legend_key("Within the system", candidate_style),
                 legend_key("Between them", between_style),
                 legend_key("Overlap (OA)",
                            {.colour = colour::grey, .marker = Marker::none, .stroke = "wash"})}};
    for (const auto& feature : shown.features) {
        const auto& figures = comparison.features.of(feature.key);
        if (!figures.density) continue;
        const results::Densities& density = *figures.density;
        const std::array curves{Curve{density.intra_reference, reference_style},
                                Curve{density.inter, between_style},
                                Curve{density.intra_candidate, candidate_style}};
        const std::string note =
            fmt::format("OA {}, KLD {}", fixed(figures.oa, 2), fixed(figures.kld, 3));
        figure.panels.push_back(
            density_chart(feature.title, note, {.low = density.from, .high = density.to}, curves));
    }
    return figure;
}

Table set_metric_table(const Selection& shown, const results::MetricDescription& metric) {
    const auto figures_of = [&](const Comparison& comparison) -> const Value& {
        return comparison.set_metrics.of(metric.name);
    };
    Table table{.id = "metric-" + text(metric.name),
                .title = heading(text(metric.name)),
                .caption = text(metric.summary),
                .columns = {"Figure"}};
    std::vector<std::string_view> names;
    for (const Comparison& comparison : shown.comparisons) {
        table.columns.push_back(text(comparison.candidate));
        for (const auto& [name, figure] : members(figures_of(comparison))) {
            const bool is_figure = figure.is_number() || figure.is_null();
            if (is_figure && !name.ends_with("_interval") && std::ranges::count(names, name) == 0)
                names.push_back(name);
        }
    }
    for (const std::string_view name : names) {
        table.rows.push_back({{heading(name)}});
        for (const Comparison& comparison : shown.comparisons) {
            const Value& record = figures_of(comparison);
            Cell& cell = table.rows.back().emplace_back(Cell{figure_text(record[name])});
            const auto ends = numbers(record[std::string(name) + "_interval"]);
            if (ends.size() == 2)
                cell.detail = fmt::format("[{}, {}]", rounded(ends[0]), rounded(ends[1]));
        }
    }
    if (std::ranges::any_of(names, [](auto name) { return name.starts_with("matched"); })) {
        table.caption += " The baseline is real music’s value. Compare it with the matched "
                         "value, for which the system has as many pieces.";
    }
    return fitted(std::move(table), "System");
}

} // namespace

void add_distances(Document& document, const Selection& shown) {
    if (shown.comparisons.empty()) {
        return;
    }
    document.section("Distances");
    document.add(overlap_table(shown));
    for (const results::MetricDescription& metric : shown.all.set_metrics)
        document.add(set_metric_table(shown, metric));
    for (const auto& [rank, comparison, set] : shown.best) {
        const Fold fold{.summary = text(rank.candidate), .open = rank.rank == 1};
        document.add(density_figure(shown, comparison), fold);
        document.add(statistics_table(shown, comparison), fold);
    }
}

} // namespace rostrum::reports
