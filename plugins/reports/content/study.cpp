// Systems over their seeds and checkpoints.
#include <results/paired_wording.hpp>
#include <results/study_wording.hpp>

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "content/sections.hpp"

namespace rostrum::reports {
namespace {

using results::StudyRow;

Cell margin_cell(const results::SeedMean& share, int decimals) {
    // It is rounded up, so that no figure seems exact.
    const double scale = std::pow(10.0, decimals);
    const double margin = std::ceil(share.margin * scale) / scale;
    return {.text = fixed(share.mean, decimals),
            .detail = std::isnan(margin) ? "" : "±" + fixed(margin, decimals)};
}

Cell label_cell(const Value& label) {
    return {label.is_null() ? fixed(undefined, 0) : text(results::wording::label_text(label))};
}

/// A column of means over seeds.
struct FigureColumn {
    std::string title;
    std::function<results::SeedMean(const StudyRow&)> read;
    /// What real music scores, or in a paired study chance.
    double baseline;
    int decimals = 2;
};

/// The score that ranks comes first.
std::vector<FigureColumn> figure_columns(const Selection& shown) {
    const Comparison& first = shown.ranked.front().comparison;
    const auto score = [](const StudyRow& row) { return row.score; };
    if (!first.pairing || !first.paired) {
        std::vector<FigureColumn> columns{{"Score", score, first.ceiling, 3}};
        for (const std::string& aspect : shown.all.aspect_names()) {
            columns.push_back({heading(text(aspect)),
                               [aspect](const StudyRow& row) { return row.aspects.of(aspect); },
                               first.aspect(aspect).ceiling});
        }
        return columns;
    }
    std::vector<FigureColumn> columns{
        {"Paired",
         [](const StudyRow& row) { return row.paired_score.value_or(results::SeedMean()); },
         first.pairing->score.chance, 3}};
    for (const std::string& metric :
         shown.all.settings.rank_by.value_or(std::vector<std::string>())) {
        if (std::isnan(first.paired->of(metric).mean)) continue;
        columns.push_back({heading(text(metric)),
                           [metric](const StudyRow& row) { return row.paired.of(metric); },
                           first.paired->of(metric).chance});
    }
    columns.push_back({"Unpaired", score, undefined});
    return columns;
}

/// The tables of a study have the same columns, for systems and for checkpoints.
struct StudyColumns {
    StudyColumns(const Selection& shown, const results::Study& study)
        : labels(shown.all.settings.choose.value_or(std::vector<std::string>())),
          figures(figure_columns(shown)),
          is_audited(std::ranges::any_of(
              study.systems, [](const StudyRow& row) { return !std::isnan(row.copied_share); })) {}

    std::vector<std::string> titles() const {
        std::vector<std::string> titles{"System"};
        for (const std::string& label : labels) titles.push_back(heading(text(label)));
        titles.emplace_back("Seeds");
        for (const FigureColumn& figure : figures) titles.push_back(figure.title);
        if (is_audited) titles.emplace_back("Copied");
        return titles;
    }

    std::vector<Cell> cells(const StudyRow& row, bool is_strong) const {
        std::vector<Cell> cells{{text(row.system), row.flagged ? "(flagged)" : ""}};
        for (const std::string& label : labels) cells.push_back(label_cell(row.labels[label]));
        cells.push_back({std::to_string(row.seeds)});
        for (const FigureColumn& figure : figures) {
            cells.emplace_back(margin_cell(figure.read(row), figure.decimals)).strong =
                std::exchange(is_strong, false);
        }
        if (is_audited) cells.push_back({percent(row.copied_share)});
        return cells;
    }

    std::vector<Cell> baselines(const Comparison& first) const {
        std::vector<Cell> cells(labels.size() + 2);
        cells.front().text = first.pairing ? "Chance" : "Real music";
        for (const FigureColumn& figure : figures)
            cells.push_back({fixed(figure.baseline, figure.decimals)});
        const auto audit = results::copy_audit(first).value_or(results::CopyAudit());
        if (is_audited)
            cells.push_back({percent(first.pairing ? undefined : audit.baseline_share)});
        return cells;
    }

    std::vector<std::string> labels;
    std::vector<FigureColumn> figures;
    bool is_audited;
};

/// The first in rank, and those that it is not ahead of. None of them copies.
std::set<std::string> leaders(const results::Results& all) {
    std::set<std::string> names;
    for (const results::Rank& rank : all.ranking) {
        if (!rank.flagged && !std::isnan(rank.paired_score ? rank.paired_score->mean : rank.score))
            names.insert(rank.candidate);
    }
    for (const results::Verdict& verdict : all.verdicts) {
        if (verdict.a == all.ranking.front().candidate &&
            (verdict.ahead || std::isnan(verdict.p_adjusted)))
            names.erase(verdict.b);
    }
    return all.ranking.size() > 1 ? names : std::set<std::string>();
}

std::string study_caption(const results::Results& all, const results::Study& study,
                          const StudyColumns& columns) {
    const bool has_seeds =
        std::ranges::any_of(study.systems, [](const StudyRow& row) { return row.seeds > 1; });
    std::string caption = fmt::format(
        "{} {}",
        all.pair_metrics
            ? fmt::format("The paired score is {}, and the unpaired one judges the outputs as a "
                          "set. Chance is the first system against other targets.",
                          text(results::wording::paired_score_formula(all)))
            : "Scores run from 0 to 1, and higher is closer to the reference.",
        has_seeds
            ? "Each figure is a mean over seeds ± half its 95% interval, which covers sampling and "
              "the spread between seeds."
            : "Each figure stands with half its 95% interval, which covers sampling alone.");
    for (const StudyRow& row : study.systems) {
        if (!has_seeds || row.seeds > 1) continue;
        const auto set = std::ranges::find(all.replicates, row.sets.front(), &Set::name);
        caption += set != all.replicates.end() && set->labels.contains("seed")
                       ? fmt::format(" The one seed of {} is taken to vary as the others do.",
                                     text(row.system))
                       : fmt::format(" For {} it covers sampling alone.", text(row.system));
    }
    if (study.checkpoints.size() > study.systems.size()) {
        caption += fmt::format(" Each system is shown at its best {}{}, with a score that is "
                               "cross-validated against that choice.",
                               fmt::join(columns.labels, " and "),
                               columns.is_audited ? " that does not copy" : "");
    }
    if (columns.is_audited) {
        caption += " Copied is the share of notes in long passages of the training set, for the "
                   "seed that copies most.";
    }
    if (std::ranges::any_of(study.systems, &StudyRow::flagged))
        caption += " A flagged system never passed the audit, and ranks last.";
    if (study.systems.size() > 1) {
        caption += " Bold marks the best system, and those that cannot be told from it at the 5% "
                   "level with Holm’s correction.";
    }
    return caption;
}

Table systems_table(const Selection& shown, const results::Study& study,
                    const StudyColumns& columns) {
    Table table{.id = "study",
                .title = shown.all.pair_metrics ? "Closeness of each output to its own target"
                                                : "Closeness to the reference",
                .caption = study_caption(shown.all, study, columns),
                .columns = columns.titles(),
                .spans_page = true};
    const std::set<std::string> strong = leaders(shown.all);
    for (const StudyRow& row : study.systems)
        table.rows.push_back(columns.cells(row, strong.contains(row.system)));
    table.rows.push_back(columns.baselines(shown.ranked.front().comparison));
    return table;
}

Table checkpoints_table(const results::Study& study, const StudyColumns& columns) {
    Table table{.id = "checkpoints",
                .title = "Every checkpoint",
                .caption = "Means over seeds ± half the 95% interval, with the chosen checkpoints "
                           "in bold. These scores made the choice, so the highest are flattered.",
                .columns = columns.titles(),
                .spans_page = true};
    if (study.checkpoints.size() == study.systems.size()) return table;
    std::set<std::vector<std::string>> chosen;
    for (const StudyRow& row : study.systems) chosen.insert(row.sets);
    for (const StudyRow& row : study.checkpoints)
        table.rows.push_back(columns.cells(row, chosen.contains(row.sets)));
    return table;
}

Table replicates_table(const results::Results& all, const results::Study& study) {
    Table table{.id = "replicates",
                .title = "Every seed",
                .caption = "Brackets hold 95% intervals, which cover sampling alone.",
                .columns = {"Set", "Pieces", "Valid", "Score"},
                .record = true};
    for (std::size_t i = 0; i < std::min(all.replicates.size(), study.comparisons.size()); ++i) {
        const Comparison& comparison = study.comparisons[i];
        table.rows.push_back({{text(comparison.candidate)},
                              {std::to_string(all.replicates[i].pieces)},
                              {percent(comparison.valid_share)},
                              estimate_cell(comparison.score, comparison.score_interval)});
    }
    return table;
}

} // namespace

void add_study(Document& document, const Selection& shown) {
    if (!shown.all.study || shown.ranked.empty()) return;
    const results::Study& study = *shown.all.study;
    const StudyColumns columns(shown, study);
    document.section("Study");
    document.add(systems_table(shown, study, columns));
    add_sweeps(document, shown);
    document.add(checkpoints_table(study, columns), {.summary = "Every checkpoint"});
    document.add(replicates_table(shown.all, study), {.summary = "Every seed"});
    document.add(Paragraph{
        .text = "Throughout this report, a system’s figures are means over its seeds. Its faults, "
                "densities and examples are those of its median seed, and its copies those of the "
                "seed that copies most."});
}

} // namespace rostrum::reports
