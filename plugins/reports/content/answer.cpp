#include <results/paired_wording.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "charts/charts.hpp"
#include "content/paired.hpp"
#include "content/sections.hpp"

namespace rostrum::reports {
namespace {

constexpr Style ranked_style{};
constexpr Style flagged_style{.colour = colour::vermilion, .marker = Marker::diamond};

/// No one is ahead either when the higher score is a flagged system's, but those are not level.
bool is_level(const results::Verdict& verdict) {
    return !verdict.ahead && verdict.p_adjusted >= 0.05;
}

/// "2, 3, 5–9" for those numbers.
std::string runs_text(const std::set<std::size_t>& numbers) {
    std::vector<std::pair<std::size_t, std::size_t>> runs;
    for (const std::size_t number : numbers) {
        if (runs.empty() || runs.back().second + 1 != number) runs.emplace_back(number, number);
        runs.back().second = number;
    }
    std::vector<std::string> parts;
    parts.reserve(runs.size());
    for (const auto& [first, last] : runs) {
        parts.push_back(first == last
                            ? std::to_string(first)
                            : fmt::format("{}{}{}", first, last == first + 1 ? ", " : "–", last));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

/// What a reader must know before any figure.
std::string meaning_of_score(const Selection& shown) {
    if (shown.all.pair_metrics) {
        return fmt::format("The paired score, which is {}, says how close each output is to its "
                           "own target, and chance is what it scores against other targets.",
                           text(results::wording::paired_score_formula(shown.all)));
    }
    return fmt::format(
        "The score, from 0 to 1, {}, and the ceiling is what real music itself scores.",
        shown.all.aspect_names().empty()
            ? "is the mean overlap between a system and the reference over the features"
            : "says how much a system’s music is like the reference");
}

Figure ranking_figure(const Selection& shown) {
    IntervalChart chart{.axis = "Score", .range = {.low = 1, .high = 1}};
    bool any_flagged = false;
    for (const auto& [rank, comparison, set] : shown.best) {
        const bool flagged = rank.flagged;
        any_flagged = any_flagged || flagged;
        chart.rows.push_back(
            {.name = text(rank.candidate),
             .value = rank.score,
             .interval = rank.score_interval,
             .target = rank.ceiling,
             .text = fixed(rank.score, 3) + ' ' + bracketed(rank.score_interval, 3),
             .style = flagged ? flagged_style : ranked_style});
    }
    chart.range.include(0.9);
    Figure figure{
        .id = "ranking",
        .title = "Closeness to the reference",
        .caption = fmt::format("Intervals come from resampling pieces{}.",
                               shown.all.study ? ", and from the spread between seeds" : ""),
        .keys = {legend_key("Score and 95% interval", ranked_style),
                 legend_key("Ceiling: real music",
                            {.colour = colour::ink, .marker = Marker::none, .stroke = "upright"})},
        .panels = {interval_chart(chart, wide_width)},
        .narrow = {interval_chart(chart, narrow_width)}};
    if (any_flagged) {
        figure.keys.push_back(legend_key("Flagged, and ranked last", flagged_style));
    }
    return figure;
}

Cell system_cell(const results::Rank& rank, const Selection& shown) {
    return {.text = text(rank.candidate),
            .detail = rank.flagged ? "(flagged)" : "",
            .target = diagnosis_id(rank, shown)};
}

Table ranking_table(const Selection& shown) {
    std::map<std::string, std::size_t> places;
    for (const results::Rank& rank : shown.all.ranking) places[rank.candidate] = rank.rank;
    std::map<std::string, std::set<std::size_t>> level_with;
    for (const results::Verdict& verdict : shown.all.verdicts) {
        if (is_level(verdict)) {
            level_with[verdict.a].insert(places[verdict.b]);
            level_with[verdict.b].insert(places[verdict.a]);
        }
    }
    const std::size_t systems = shown.ranked.size();
    const bool tests_all = shown.all.verdicts.size() == systems * (systems - 1) / 2;
    Table table{.id = "ranking",
                .title = "Ranking",
                .caption = fmt::format(
                    "Scores with 95% intervals. Valid is the share of outputs without a fault; "
                    "the reference’s is {}. The last column lists the ranks that a system cannot "
                    "be told from{}.",
                    percent(shown.all.sets.front().valid_share),
                    tests_all ? "" : ", among the leader and its neighbours"),
                .columns = {"Rank", "System", "Pieces", "Valid", "Score", "Ceiling", "Level with"},
                .text_columns = 2,
                .sortable_rows = systems};
    for (const auto& [rank, comparison, set] : shown.ranked) {
        table.rows.push_back({{std::to_string(rank.rank)},
                              system_cell(rank, shown),
                              {std::to_string(set.pieces)},
                              {percent(rank.valid_share)},
                              estimate_cell(rank.score, rank.score_interval),
                              {fixed(rank.ceiling, 3)},
                              {runs_text(level_with[rank.candidate])}});
    }
    if (shown.all.pair_metrics) add_paired_columns(table, shown);
    return table;
}

/// A score stands out if it lies below the ceiling beyond noise, and by enough to matter.
Cell against_ceiling(double score, Interval ends, double ceiling) {
    Cell cell = estimate_cell(score, ends, 2);
    cell.shade = ends.high < ceiling ? shade_of(score, ceiling) : 0;
    cell.strong = cell.shade > 0;
    return cell;
}

Table aspect_table(const Selection& shown) {
    const std::vector<std::string> aspects = shown.all.aspect_names();
    const bool has_detection = shown.all.has_detection();
    Table table{.id = "aspects",
                .title = "Scores by aspect",
                .caption = "Bold marks a score clearly below its ceiling, and brackets hold 95% "
                           "intervals. The last row is for sets of the first system’s size.",
                .columns = {"System", "Overall"},
                .sortable_rows = shown.ranked.size()};
    if (aspects.empty() && !has_detection) return table;
    for (const std::string& aspect : aspects) table.columns.push_back(heading(text(aspect)));
    if (has_detection) {
        table.columns.emplace_back("Detection");
        table.caption += " Detection is the AUC of telling a system’s pieces from real ones: 0.5 "
                         "is chance, and 1 is always.";
    }
    for (const auto& [rank, comparison, set] : shown.ranked) {
        auto& row = table.rows.emplace_back(
            std::vector{system_cell(rank, shown),
                        against_ceiling(rank.score, rank.score_interval, rank.ceiling)});
        for (const std::string& aspect : aspects) {
            const results::AspectScore scored = comparison.aspect(aspect);
            row.push_back(against_ceiling(scored.score, scored.score_interval, scored.ceiling));
        }
        const auto [auc, ends] = comparison.detection.value_or(results::Detection());
        if (has_detection) row.push_back(estimate_cell(auc, ends, 2));
    }
    const Comparison& first = shown.ranked.front().comparison;
    auto& ceilings =
        table.rows.emplace_back(std::vector<Cell>{{"Ceiling"}, {fixed(first.ceiling, 2)}});
    for (const std::string& aspect : aspects)
        ceilings.push_back({fixed(first.aspect(aspect).ceiling, 2)});
    ceilings.resize(table.columns.size());
    return table;
}

Table verdict_table(const Selection& shown) {
    Table table{.id = "verdicts",
                .title = "Each system against each other",
                .caption = fmt::format(
                    "Differences in {} with 95% intervals. Holm’s correction runs over all pairs.",
                    shown.all.pair_metrics ? "paired score" : "score"),
                .columns = {"A", "B", "Ahead", "A − B", "Adjusted p"},
                .text_columns = 3};
    for (const results::Verdict& verdict : shown.all.verdicts) {
        if (!shown.is_detailed(verdict.a) || !shown.is_detailed(verdict.b)) continue;
        const std::string winner = verdict.ahead == verdict.a ? "A" : "B";
        const std::string why = std::isnan(verdict.p_adjusted) ? "no verdict" : "neither: flagged";
        const std::string neither = is_level(verdict) ? "cannot be told" : why;
        table.rows.push_back(
            {{text(verdict.a)},
             {text(verdict.b)},
             {.text = verdict.ahead ? winner : neither, .strong = verdict.ahead.has_value()},
             estimate_cell(verdict.difference, verdict.difference_interval),
             {p_value(verdict.p_adjusted)}});
    }
    return table;
}

std::string headline(const Selection& shown) {
    const results::Rank& first = shown.all.ranking.front();
    const std::string name = text(first.candidate);
    const bool leads = shown.ranked.size() > 1 && !first.flagged;
    const double score = first.paired_score ? first.paired_score->mean : first.score;
    std::string sentences =
        std::isnan(score) ? name + " has no score. "
                          : fmt::format("{} {} {}. ", name, leads ? "ranks first, at" : "scores",
                                        fixed(score, 3));
    sentences += text(first.text);
    if (!shown.all.verdicts.empty()) sentences += ' ' + text(shown.all.verdicts.front().text);
    return sentences;
}

// The systems of one sweep usually share a fault, so each cure is given once.
void add_warnings(Document& document, const Selection& shown) {
    std::map<std::string, std::vector<std::pair<std::string, std::string>>> by_cure;
    for (const Comparison& comparison : shown.comparisons) {
        for (const results::Warning& warning : comparison.warnings) {
            by_cure[text(warning.cure)].emplace_back(text(comparison.candidate),
                                                     text(warning.text));
        }
    }
    for (const auto& [cure, faults] : by_cure) {
        const auto others = faults | std::views::keys | std::views::drop(1);
        const bool all = faults.size() == shown.comparisons.size();
        const std::string more =
            others.empty() ? ""
            : all          ? " The same goes for every other system."
                           : fmt::format(" The same goes for {}.", fmt::join(others, "; "));
        document.add(Paragraph{.text = fmt::format("{} is not like for like. {}{} {}",
                                                   faults[0].first, faults[0].second, more, cure),
                               .tone = "warning"});
    }
}

std::string caveats(const Selection& shown) {
    std::vector<std::string> sentences;
    for (const auto* list : {&shown.all.notes, &shown.all.blind_spots}) {
        for (const std::string& sentence : *list) sentences.push_back(text(sentence));
    }
    if (shown.best.size() < shown.ranked.size()) {
        sentences.push_back(fmt::format(
            "The ranking and the faults cover all {} systems, and the rest of this report the "
            "best {}. results.json holds every figure of each.",
            shown.ranked.size(), shown.best.size()));
    }
    if (const std::size_t skipped = shown.skipped(); skipped > 0)
        sentences.push_back(
            fmt::format("The figures leave out {}.", counted(skipped, "skipped piece")));
    return fmt::format("{}", fmt::join(sentences, " "));
}

} // namespace

void add_ranking(Document& document, const Selection& shown) {
    if (shown.all.ranking.empty()) {
        return;
    }
    document.section("Ranking");
    document.add(Paragraph{.text = headline(shown), .tone = "lead"});
    document.add(Paragraph{.text = meaning_of_score(shown)});
    add_warnings(document, shown);
    document.add(shown.all.pair_metrics ? paired_ranking_figure(shown) : ranking_figure(shown));
    Table aspects = aspect_table(shown);
    document.add(ranking_table(shown),
                 {.summary = "The ranking as a table", .open = aspects.rows.empty()});
    document.add(std::move(aspects));
    document.add(Paragraph{.text = caveats(shown), .tone = "aside"});
}

void add_differences(Document& document, const Selection& shown) {
    constexpr std::size_t most_unfolded = 10;
    Table table = verdict_table(shown);
    const bool open = table.rows.size() <= most_unfolded;
    document.section("Differences");
    document.add(std::move(table), {.summary = "Each system against each other", .open = open});
}

} // namespace rostrum::reports
