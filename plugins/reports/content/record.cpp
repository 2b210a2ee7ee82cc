#include <results/wording.hpp>

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "content/sections.hpp"

namespace rostrum::reports {
namespace {

Table skipped_table(const Selection& shown) {
    constexpr std::size_t most_listed = 50;
    Table table{.id = "skipped",
                .title = "Pieces that were skipped",
                .columns = {"Set", "File", "Reason"},
                .text_columns = 3,
                .record = true};
    for (const Set& set : shown.sets) {
        const std::span skipped = set.skipped;
        for (const results::Skipped& file : skipped.first(std::min(skipped.size(), most_listed))) {
            table.rows.push_back({{text(set.name)}, {text(file.name)}, {text(file.reason)}});
        }
        if (skipped.size() > most_listed) {
            table.rows.push_back({{text(set.name)},
                                  {fmt::format("and {} more", skipped.size() - most_listed)},
                                  {"listed in results.json"}});
        }
    }
    return table;
}

Table undefined_table(const Selection& shown) {
    Table table{
        .id = "undefined",
        .title = "Undefined values and statistics",
        .caption =
            "A piece for which a feature is undefined is left out of that feature’s statistics.",
        .columns = {"Set", "Feature", "Note", "Pieces"},
        .text_columns = 3,
        .record = true};
    for (const Set& set : shown.sets) {
        for (const auto& feature : shown.features) {
            const std::size_t count = set.features.of(feature.key).undefined;
            const std::string note =
                text(shown.comparison_of(set).features.of(feature.key).note.value_or(""));
            if (count > 0 || !note.empty()) {
                table.rows.push_back(
                    {{text(set.name)}, {feature.title}, {note}, {std::to_string(count)}});
            }
        }
    }
    return table;
}

Table sets_table(const Selection& shown) {
    Table table{.id = "sets",
                .title = "The sets",
                .caption = "Digests are of the pieces’ content. Distances use the sampled pieces, "
                           "and means use all.",
                .columns = {"Set", "Role", "Digest"},
                .text_columns = 3,
                .record = true};
    const std::vector<Set>& sets = shown.all.sets;
    const auto add_row = [&](const results::SetIdentity& set) {
        table.rows.push_back({{text(set.name)}, {std::string(name_of(set.role))}, {set.digest}});
    };
    const auto add_column = [&](const char* title, auto member) {
        const auto count = [&](const Set& set) { return std::optional(set.*member).value_or(0); };
        if (std::ranges::none_of(sets, [&](const Set& set) { return count(set) > 0; })) return;
        table.columns.emplace_back(title);
        for (std::size_t i = 0; i < sets.size(); ++i)
            table.rows[i].push_back({std::to_string(count(sets[i]))});
    };
    std::ranges::for_each(sets, add_row);
    add_column("Pieces", &Set::pieces);
    add_column("Sampled", &Set::sampled);
    add_column("Empty", &Set::empty);
    add_column("Off the grid", &Set::off_grid);
    add_column("No metre", &Set::no_metre);
    add_column("Primer removed", &Set::primers_removed);
    for (const results::SetIdentity& train : shown.all.training_sets) {
        add_row(train);
        table.rows.back().resize(table.columns.size(), {fixed(undefined, 0)});
    }
    return table;
}

Table faults_table(const Selection& shown) {
    Table table{.id = "faults",
                .title = "Outputs that are not valid",
                .caption = "Each piece counts once, under its first fault.",
                .columns = {"Set", "Faults", "Valid"},
                .text_columns = 2};
    for (const Set& set : shown.all.sets) {
        if (set.faults.empty()) continue;
        table.rows.push_back(
            {{text(set.name)}, {results::wording::fault_counts(set)}, {percent(set.valid_share)}});
    }
    return table;
}

Table generators_table(const Selection& shown) {
    Table table{.id = "generators",
                .title = "How the samples were made",
                .columns = {"Set", "Generator", "Seed", "Training", "Sampling", "Held-out figures"},
                .text_columns = 6,
                .record = true};
    for (const Set& set : shown.sets) {
        if (const results::Provenance& made = set.provenance; !made.generator.empty()) {
            table.rows.push_back({{text(set.name)},
                                  {text(made.generator), 'v' + setting_text(made.version)},
                                  {setting_text(made.seed)},
                                  {setting_text(made.params)},
                                  {setting_text(made.sample_params), text(made.operation)},
                                  {figures_text(made.figures)}});
        }
    }
    return table;
}

Table metrics_table(const Selection& shown) {
    Table table{.id = "metrics",
                .title = "The metrics",
                .columns = {"Name", "Version", "What it measures", "Parameters"},
                .text_columns = 4,
                .record = true};
    const auto add_row = [&](const results::MetricDescription& metric) {
        table.rows.push_back(
            {{text(metric.name), metric.metric == metric.name ? "" : text(metric.metric)},
             {std::to_string(metric.version)},
             {text(metric.summary)},
             {setting_text(metric.params)}});
    };
    std::ranges::for_each(shown.all.features, add_row);
    std::ranges::for_each(shown.all.set_metrics, add_row);
    if (shown.all.pair_metrics) std::ranges::for_each(*shown.all.pair_metrics, add_row);
    for (const auto& metric :
         shown.all.judged_by.value_or(std::vector<results::MetricDescription>())) {
        if (std::ranges::count(shown.all.features, metric.name,
                               &results::MetricDescription::name) == 0)
            add_row(metric);
    }
    return table;
}

} // namespace

void add_record(Document& document, const Selection& shown) {
    const std::size_t skipped = shown.skipped();
    Table undefined_values = undefined_table(shown);
    document.section("Left out");
    document.add(Paragraph{
        .text = fmt::format(
            "{} {}",
            skipped == 0 ? "Nothing was skipped." : "Skipped: " + counted(skipped, "piece") + ".",
            undefined_values.rows.empty() ? "Every feature is defined for every piece."
                                          : "Some values or statistics are undefined.")});
    document.add(faults_table(shown));
    document.add(skipped_table(shown), {.summary = "Skipped pieces"});
    document.add(std::move(undefined_values), {.summary = "Undefined values"});

    document.section("Provenance");
    document.add(Bullets{{"Signature to cite", {text(shown.all.signature)}},
                         {"Settings", {setting_text(to_value(shown.all.settings))}}});
    document.add(sets_table(shown));
    document.add(generators_table(shown), {.summary = "Generators, their seeds and parameters"});
    document.add(metrics_table(shown), {.summary = "Metrics, their versions and parameters"});
}

} // namespace rostrum::reports
