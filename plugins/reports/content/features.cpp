#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "charts/charts.hpp"
#include "content/sections.hpp"

namespace rostrum::reports {
namespace {

/// The entry of an array that stands for it in a table: the largest in the first set.
std::size_t leading_entry(const Feature& feature, const Set& first_set) {
    const auto means = feature.means(first_set);
    const auto size = [](double mean) { return std::isnan(mean) ? -1 : std::abs(mean); };
    return static_cast<std::size_t>(std::ranges::max_element(means, {}, size) - means.begin());
}

Table means_table(const std::vector<Feature>& features, const Sets& sets) {
    Table table{.id = "features",
                .title = "Mean and standard deviation of each feature",
                .caption = "Taken over the pieces of each set. A feature with several entries is "
                           "shown by the one that is "
                           "largest in the first set.",
                .columns = {"Feature"}};
    for (const Set& set : sets) {
        table.columns.push_back(text(set.name));
    }
    for (const auto& feature : features) {
        const std::size_t entry = leading_entry(feature, sets.front());
        auto& row = table.rows.emplace_back();
        row.push_back(
            {feature.title, feature.axes.empty() ? feature.unit : feature.entry_name(entry)});
        for (const Set& set : sets) {
            const double deviation = feature.deviations(set)[entry];
            row.push_back({rounded(feature.means(set)[entry]),
                           std::isnan(deviation) ? "" : "± " + rounded(deviation)});
        }
    }
    return fitted(std::move(table), "Set");
}

Figure array_figure(const Feature& feature, const Sets& sets) {
    Range range{.low = 0, .high = 0};
    for (const Set& set : sets) {
        range.include(feature.means(set));
    }
    Figure figure{.id = "feature-" + feature.title,
                  .title = feature.title,
                  .caption =
                      feature.summary + " Means over the pieces of each set, all on one scale."};
    if (feature.axes.size() > 1) {
        const auto rows = feature.row_names();
        figure.keys.push_back(heatmap_key(range));
        figure.caption += range.low < 0 ? "" : " Shades follow the square root.";
        for (const Set& set : sets) {
            figure.panels.push_back(
                heatmap(text(set.name), rows, feature.axes.back(), feature.means(set), range));
        }
        return figure;
    }
    std::vector<double> baseline;
    for (const Set& set : sets) {
        const auto means = feature.means(set);
        figure.panels.push_back(bar_chart(text(set.name), feature.axes[0], means, baseline, range));
        if (baseline.empty() && sets.size() > 1) {
            baseline = means;
            figure.keys.push_back(
                legend_key(text(set.name), {.colour = colour::ink, .marker = Marker::none}));
        }
    }
    return figure;
}

Table part_scores(const Selection& shown) {
    Table table{.id = "parts",
                .title = "Scores by track or instrument family",
                .caption = "Each part is compared with the same part of the reference. Brackets "
                           "hold 95% intervals.",
                .columns = {"Part", "System", "Rank", "Valid", "Score", "Ceiling"},
                .text_columns = 2};
    for (const results::Part& part : shown.all.parts) {
        for (const results::Rank& rank : part.ranking) {
            if (!shown.is_detailed(rank.candidate)) continue;
            table.rows.push_back({{text(part.name), text(part.by)},
                                  {text(rank.candidate)},
                                  {std::to_string(rank.rank)},
                                  {percent(rank.valid_share)},
                                  estimate_cell(rank.score, rank.score_interval),
                                  {fixed(rank.ceiling, 3)}});
        }
    }
    return table;
}

} // namespace

void add_features(Document& document, const Selection& shown) {
    if (shown.sets.empty()) {
        return;
    }
    document.section("Features");
    document.add(means_table(shown.features, shown.sets));
    for (const auto& feature : shown.features) {
        if (!feature.axes.empty()) {
            document.add(array_figure(feature, shown.sets));
        }
    }
}

void add_parts(Document& document, const Selection& shown) {
    document.section("Parts");
    document.add(part_scores(shown));
    for (const results::Part& part : shown.all.parts) {
        if (const Sets sets = shown.sets_in(part); !sets.empty()) {
            const std::string name = fmt::format("{} {}", text(part.by), text(part.name));
            Table table = means_table(shown.features, sets);
            table.id += '-' + name;
            table.title += ", for " + name;
            document.add(std::move(table), {.summary = "Features of " + name});
        }
    }
}

} // namespace rostrum::reports
