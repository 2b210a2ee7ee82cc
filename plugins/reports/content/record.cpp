#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "content/sections.hpp"

namespace rostrum::reports {
namespace {

Table skipped_table(const Results& results) {
    constexpr std::size_t most_listed = 50;
    Table table{.id = "skipped",
                .title = "Pieces that were skipped",
                .columns = {"Set", "File", "Reason"},
                .text_columns = 3,
                .record = true};
    for (const Value& set : results.sets) {
        const auto skipped = items(set["skipped"]);
        for (const Value& file : skipped.first(std::min(skipped.size(), most_listed))) {
            table.rows.push_back(
                {{text(set["name"])}, {text(file["name"])}, {text(file["reason"])}});
        }
        if (skipped.size() > most_listed) {
            table.rows.push_back({{text(set["name"])},
                                  {fmt::format("and {} more", skipped.size() - most_listed)},
                                  {"listed in results.json"}});
        }
    }
    return table;
}

Table undefined_table(const Results& results) {
    Table table{
        .id = "undefined",
        .title = "Undefined values and statistics",
        .caption =
            "A piece for which a feature is undefined is left out of that feature’s statistics.",
        .columns = {"Set", "Feature", "Note", "Pieces"},
        .text_columns = 3,
        .record = true};
    for (const Value& set : results.sets) {
        for (const auto& feature : results.features) {
            const double count = number(set["features"][feature.key]["undefined"]);
            const std::string note =
                text(results.comparison(set["name"])["features"][feature.key]["note"]);
            if (count > 0 || !note.empty()) {
                table.rows.push_back(
                    {{text(set["name"])}, {feature.title}, {note}, {fixed(count, 0)}});
            }
        }
    }
    return table;
}

Table sets_table(const Results& results) {
    Table table{.id = "sets",
                .title = "The sets",
                .caption = "Digests are of the pieces’ content. Distances use the sampled pieces, "
                           "and means use all.",
                .columns = {"Set", "Role", "Digest"},
                .text_columns = 3,
                .record = true};
    const auto sets = items(results.tree["sets"]);
    for (const Value& set : sets) {
        table.rows.push_back({{text(set["name"])}, {text(set["role"])}, {text(set["digest"])}});
    }
    for (const auto& [count, title] : {std::pair("pieces", "Pieces"),
                                       {"sampled", "Sampled"},
                                       {"empty", "Empty"},
                                       {"off_grid", "Off the grid"},
                                       {"no_metre", "No metre"},
                                       {"primers_removed", "Primer removed"}}) {
        if (std::ranges::any_of(sets, [&](const Value& set) { return number(set[count]) > 0; })) {
            table.columns.emplace_back(title);
            for (std::size_t i = 0; i < sets.size(); ++i) {
                table.rows[i].push_back({fixed(number(sets[i][count]), 0)});
            }
        }
    }
    return table;
}

Table generators_table(const Results& results) {
    Table table{.id = "generators",
                .title = "How the samples were made",
                .columns = {"Set", "Generator", "Seed", "Training", "Sampling", "Held-out figures"},
                .text_columns = 6,
                .record = true};
    for (const Value& set : results.sets) {
        if (const Value& made = set["provenance"]; !made["generator"].is_null()) {
            table.rows.push_back({{text(set["name"])},
                                  {text(made["generator"]), 'v' + setting_text(made["version"])},
                                  {setting_text(made["seed"])},
                                  {setting_text(made["params"])},
                                  {setting_text(made["sample_params"]), text(made["operation"])},
                                  {figures_text(made["figures"])}});
        }
    }
    return table;
}

Table metrics_table(const Results& results) {
    Table table{.id = "metrics",
                .title = "The metrics",
                .columns = {"Name", "Version", "What it measures", "Parameters"},
                .text_columns = 4,
                .record = true};
    for (const auto* kind : {"features", "set_metrics"}) {
        for (const Value& metric : items(results.tree[kind])) {
            const std::string name = text(metric["name"]);
            const std::string plugin = text(metric["metric"]);
            table.rows.push_back({{name, plugin == name ? "" : plugin},
                                  {setting_text(metric["version"])},
                                  {text(metric["summary"])},
                                  {setting_text(metric["params"])}});
        }
    }
    return table;
}

} // namespace

void add_record(Document& document, const Results& results) {
    const double skipped = results.skipped();
    Table undefined_values = undefined_table(results);
    document.section("Left out");
    document.add(Paragraph{
        .text = fmt::format(
            "{} {}",
            skipped == 0 ? "Nothing was skipped." : "Skipped: " + counted(skipped, "piece") + ".",
            undefined_values.rows.empty() ? "Every feature is defined for every piece."
                                          : "Some values or statistics are undefined.")});
    document.add(skipped_table(results), {.summary = "Skipped pieces"});
    document.add(std::move(undefined_values), {.summary = "Undefined values"});

    document.section("Provenance");
    document.add(Bullets{{"Signature to cite", {text(results.tree["signature"])}},
                         {"Settings", {setting_text(results.tree["settings"])}}});
    document.add(sets_table(results));
    document.add(generators_table(results), {.summary = "Generators, their seeds and parameters"});
    document.add(metrics_table(results), {.summary = "Metrics, their versions and parameters"});
}

} // namespace rostrum::reports
