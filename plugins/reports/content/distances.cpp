#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "charts/charts.hpp"
#include "content/sections.hpp"

namespace rostrum::reports {
namespace {

Table overlap_table(const Results& results) {
    Table table{.id = "overlap",
                .title = "Each feature’s term in the score",
                .caption = "The smaller of its two overlaps, from 0 to 1, lowered if the system "
                           "often leaves it undefined. "
                           "Bold marks a difference from the reference beyond noise (energy test, "
                           "Holm-adjusted p < 0.05).",
                .columns = {"Feature"}};
    for (const Value& comparison : results.comparisons) {
        table.columns.push_back(text(comparison["candidate"]));
    }
    for (const auto& feature : results.features) {
        auto& row = table.rows.emplace_back();
        row.push_back({feature.title});
        for (const Value& comparison : results.comparisons) {
            const Value& figures = comparison["features"][feature.key];
            row.push_back({.text = fixed(number(figures["score"]), 3),
                           .strong = number(figures["p_adjusted"]) < 0.05});
        }
    }
    return fitted(std::move(table), "System");
}

Table statistics_table(const Results& results, const Value& comparison) {
    const std::string candidate = text(comparison["candidate"]);
    Table table{.id = "statistics-" + candidate,
                .title = fmt::format("{} against {}", candidate, text(comparison["reference"])),
                .caption = "Mean distances within the reference (R), within the system (S) and "
                           "between them. OA is the "
                           "overlapping area, with its 95% interval, and KLD the Kullback–Leibler "
                           "divergence, of distances "
                           "within one set against those between. p tests the energy distance, "
                           "with Holm’s correction.",
                .columns = {"Feature", "R", "S", "Between", "OA (R)", "KLD (R)", "OA (S)",
                            "KLD (S)", "Energy", "p"}};
    for (const auto& feature : results.features) {
        const Value& figures = comparison["features"][feature.key];
        table.rows.push_back(
            {{feature.title},
             {rounded(number(figures["intra_reference_mean"]))},
             {rounded(number(figures["intra_candidate_mean"]))},
             {rounded(number(figures["inter_mean"]))},
             estimate_cell(figures["oa"], figures["oa_interval"], 2),
             {fixed(number(figures["kld"]), 3)},
             estimate_cell(figures["candidate_oa"], figures["candidate_oa_interval"], 2),
             {fixed(number(figures["candidate_kld"]), 3)},
             {rounded(number(figures["energy"]))},
             {p_value(number(figures["p_adjusted"]))}});
    }
    return table;
}

Figure density_figure(const Results& results, const Value& comparison) {
    constexpr Style reference_style{.colour = colour::ink, .marker = Marker::none};
    constexpr Style between_style{.colour = colour::orange, .marker = Marker::none};
    constexpr Style candidate_style{
        .colour = colour::blue, .marker = Marker::none, .stroke = "dashed"};
    const std::string candidate = text(comparison["candidate"]);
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
    for (const auto& feature : results.features) {
        const Value& figures = comparison["features"][feature.key];
        const Value& density = figures["density"];
        if (density.is_null()) {
            continue;
        }
        const std::array heights{numbers(density["intra_reference"]), numbers(density["inter"]),
                                 numbers(density["intra_candidate"])};
        const std::array curves{Curve{heights[0], reference_style},
                                Curve{heights[1], between_style},
                                Curve{heights[2], candidate_style}};
        const std::string note = fmt::format("OA {}, KLD {}", fixed(number(figures["oa"]), 2),
                                             fixed(number(figures["kld"]), 3));
        figure.panels.push_back(
            density_chart(feature.title, note,
                          {.low = number(density["from"]), .high = number(density["to"])}, curves));
    }
    return figure;
}

Table set_metric_table(const Results& results, const Value& metric) {
    const auto figures_of = [&](const Value& comparison) -> const Value& {
        return comparison["set_metrics"][key(metric["name"])];
    };
    Table table{.id = "metric-" + text(metric["name"]),
                .title = heading(text(metric["name"])),
                .caption = text(metric["summary"]),
                .columns = {"Figure"}};
    std::vector<std::string_view> names;
    for (const Value& comparison : results.comparisons) {
        table.columns.push_back(text(comparison["candidate"]));
        for (const auto& [name, figure] : members(figures_of(comparison))) {
            const bool is_figure = figure.is_number() || figure.is_null();
            if (is_figure && std::ranges::count(names, name) == 0) names.push_back(name);
        }
    }
    for (const std::string_view name : names) {
        table.rows.push_back({{heading(name)}});
        for (const Value& comparison : results.comparisons)
            table.rows.back().push_back({figure_text(figures_of(comparison)[name])});
        if (name == "matched") {
            table.caption += " The baseline is real music’s value. Compare it with the matched "
                             "value, for which the system has as many pieces.";
        }
    }
    return fitted(std::move(table), "System");
}

} // namespace

void add_distances(Document& document, const Results& results) {
    if (results.comparisons.empty()) {
        return;
    }
    document.section("Distances");
    document.add(overlap_table(results));
    for (const Value& metric : items(results.tree["set_metrics"]))
        document.add(set_metric_table(results, metric));
    for (const Value& rank : items(results.tree["ranking"])) {
        const Value& comparison = results.comparison(rank["candidate"]);
        const Fold fold{.summary = text(rank["candidate"]), .open = number(rank["rank"]) == 1};
        document.add(density_figure(results, comparison), fold);
        document.add(statistics_table(results, comparison), fold);
    }
}

} // namespace rostrum::reports
