#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "charts/charts.hpp"
#include "content/sections.hpp"

namespace rostrum::reports {
namespace {

constexpr Style ranked_style{};
constexpr Style flagged_style{.colour = colour::vermilion, .marker = Marker::diamond};

/// No one is ahead either when the higher score is a flagged system's, but those are not level.
bool is_level(const Value& verdict) {
    return verdict["ahead"].is_null() && number(verdict["p_adjusted"]) >= 0.05;
}

Figure ranking_figure(const Results& results) {
    IntervalChart chart{.axis = "Score (1 is the same as the reference)",
                        .range = {.low = 1, .high = 1}};
    bool any_flagged = false;
    for (const Value& rank : items(results.tree["ranking"])) {
        const bool flagged = flag(rank["flagged"]);
        any_flagged = any_flagged || flagged;
        chart.rows.push_back({.name = text(rank["candidate"]),
                              .value = number(rank["score"]),
                              .interval = interval(rank["score_interval"]),
                              .target = number(rank["ceiling"]),
                              .text = fixed(number(rank["score"]), 3) + ' ' +
                                      bracketed(interval(rank["score_interval"]), 3),
                              .style = flagged ? flagged_style : ranked_style});
    }
    chart.range.include(0.9);
    Figure figure{
        .id = "ranking",
        .title = "Closeness to the reference",
        .caption = "The score is the mean, over the features, of how far distances between a "
                   "system and the "
                   "reference overlap with distances within each. The ceiling is what one part of "
                   "the reference "
                   "scores against the rest. Intervals come from resampling pieces.",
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

Table ranking_table(const Results& results) {
    std::map<std::string, int> places;
    for (const Value& rank : items(results.tree["ranking"])) {
        places[text(rank["candidate"])] = static_cast<int>(number(rank["rank"]));
    }
    std::map<std::string, std::set<int>> level_with;
    for (const Value& verdict : items(results.tree["verdicts"])) {
        if (is_level(verdict)) {
            level_with[text(verdict["a"])].insert(places[text(verdict["b"])]);
            level_with[text(verdict["b"])].insert(places[text(verdict["a"])]);
        }
    }
    Table table{.id = "ranking",
                .title = "Ranking",
                .caption = "Scores with 95% intervals. The last column lists the ranks that a "
                           "system cannot be told from.",
                .columns = {"Rank", "System", "Pieces", "Score", "Ceiling", "Level with"},
                .text_columns = 2};
    for (const Value& rank : items(results.tree["ranking"])) {
        const std::string name = text(rank["candidate"]);
        table.rows.push_back({{fixed(number(rank["rank"]), 0)},
                              {name, flag(rank["flagged"]) ? "(flagged)" : ""},
                              {fixed(number(results.set(rank["candidate"])["pieces"]), 0)},
                              estimate_cell(rank["score"], rank["score_interval"]),
                              {fixed(number(rank["ceiling"]), 3)},
                              {fmt::format("{}", fmt::join(level_with[name], ", "))}});
    }
    return table;
}

Table verdict_table(const Results& results) {
    Table table{
        .id = "verdicts",
        .title = "Each system against each other",
        .caption =
            "Differences in score with 95% intervals. Holm’s correction runs over all pairs.",
        .columns = {"A", "B", "Ahead", "A − B", "Adjusted p"},
        .text_columns = 3};
    for (const Value& verdict : items(results.tree["verdicts"])) {
        const std::string ahead = text(verdict["ahead"]);
        const std::string winner = ahead == text(verdict["a"]) ? "A" : "B";
        const std::string why = verdict["p_adjusted"].is_null() ? "no verdict" : "neither: flagged";
        const std::string neither = is_level(verdict) ? "cannot be told" : why;
        table.rows.push_back({{text(verdict["a"])},
                              {text(verdict["b"])},
                              {.text = ahead.empty() ? neither : winner, .strong = !ahead.empty()},
                              estimate_cell(verdict["difference"], verdict["difference_interval"]),
                              {p_value(number(verdict["p_adjusted"]))}});
    }
    return table;
}

std::string headline(const Results& results) {
    const auto ranking = items(results.tree["ranking"]);
    const std::string name = text(ranking[0]["candidate"]);
    const double score = number(ranking[0]["score"]);
    const bool leads = ranking.size() > 1 && !flag(ranking[0]["flagged"]);
    std::string sentences =
        std::isnan(score) ? name + " has no score. "
                          : fmt::format("{} {} {}. ", name, leads ? "ranks first, at" : "scores",
                                        fixed(score, 3));
    sentences += text(ranking[0]["text"]);
    for (const Value& verdict : items(results.tree["verdicts"])) {
        if (text(verdict["a"]) == text(ranking[0]["candidate"]) &&
            text(verdict["b"]) == text(ranking[1]["candidate"])) {
            sentences += ' ' + text(verdict["text"]);
        }
    }
    return sentences;
}

// The systems of one sweep usually share a fault, so each cure is given once.
void add_warnings(Document& document, const Results& results) {
    std::map<std::string, std::vector<std::pair<std::string, std::string>>> by_cure;
    for (const Value& comparison : results.comparisons) {
        for (const Value& warning : items(comparison["warnings"])) {
            by_cure[text(warning["cure"])].emplace_back(text(comparison["candidate"]),
                                                        text(warning["text"]));
        }
    }
    for (const auto& [cure, faults] : by_cure) {
        const auto others = faults | std::views::keys | std::views::drop(1);
        const bool all = faults.size() == results.comparisons.size();
        const std::string more =
            others.empty() ? ""
            : all          ? " The same goes for every other system."
                           : fmt::format(" The same goes for {}.", fmt::join(others, "; "));
        document.add(Paragraph{.text = fmt::format("{} is not like for like. {}{} {}",
                                                   faults[0].first, faults[0].second, more, cure),
                               .tone = "warning"});
    }
}

std::string caveats(const Results& results) {
    std::vector<std::string> sentences;
    for (const Value& blind_spot : items(results.tree["blind_spots"]))
        sentences.push_back(text(blind_spot));
    if (const double skipped = results.skipped(); skipped > 0)
        sentences.push_back(
            fmt::format("The figures leave out {}.", counted(skipped, "skipped piece")));
    return fmt::format("{}", fmt::join(sentences, " "));
}

Bullets departures(const Results& results) {
    Bullets bullets;
    for (const Value& rank : items(results.tree["ranking"])) {
        const Value& comparison = results.comparison(rank["candidate"]);
        std::vector<std::string> sentences;
        if (flag(rank["flagged"])) {
            sentences.push_back(text(rank["text"]));
        }
        for (const Value& departure : items(comparison["departures"])) {
            sentences.push_back(text(departure["text"]));
        }
        if (sentences.empty() && std::isfinite(number(comparison["score"]))) {
            sentences.emplace_back("No feature differs from the reference beyond noise.");
        }
        for (const Value& note : items(comparison["notes"])) {
            sentences.push_back(text(note));
        }
        bullets.push_back({text(rank["candidate"]), std::move(sentences)});
    }
    return bullets;
}

} // namespace

void add_answer(Document& document, const Results& results) {
    if (items(results.tree["ranking"]).empty()) {
        return;
    }
    document.section("Verdict");
    document.add(Paragraph{.text = headline(results), .tone = "lead"});
    add_warnings(document, results);
    document.add(ranking_figure(results));
    document.add(Paragraph{.text = caveats(results)});
    document.add(ranking_table(results), {.summary = "The ranking as a table"});
    document.add(verdict_table(results), {.summary = "Each system against each other"});

    document.section("Where each departs");
    document.add(departures(results));
}

} // namespace rostrum::reports
