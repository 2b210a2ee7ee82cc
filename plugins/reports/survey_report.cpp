#include <rostrum/report.hpp>

#include <cmath>

#include <fmt/format.h>

#include "charts/charts.hpp"
#include "content/tree.hpp"
#include "document/svg.hpp"
#include "document/writers.hpp"

namespace rostrum::reports {
namespace {

Bullets rating_verdicts(const Value& analysis) {
    Bullets bullets;
    for (const Value& question : items(analysis["questions"])) {
        std::vector<std::string> sentences;
        for (const Value& pair : items(question["differences"])) {
            if (number(pair["p_adjusted"]) < 0.05) {
                sentences.push_back(fmt::format("{} is rated above {} by {} {}.", text(pair["a"]),
                                                text(pair["b"]),
                                                fixed(number(pair["difference"]), 2),
                                                bracketed(interval(pair["interval"]), 2)));
            }
        }
        if (items(question["differences"]).empty()) continue;
        if (sentences.empty()) sentences.emplace_back("No two systems can be told apart.");
        bullets.push_back({text(question["title"]), std::move(sentences)});
    }
    return bullets;
}

/// A panel for each question, with a mark for each system and each of `groups`, and a line over the
/// field `ends`.
Figure rating_figure(Figure figure, const Value& analysis,
                     std::initializer_list<std::pair<const char*, const char*>> groups,
                     std::string_view ends) {
    for (const auto& [group, title] : groups)
        figure.keys.push_back(legend_key(title, series_style(figure.keys.size())));
    for (const Value& question : items(analysis["questions"])) {
        IntervalChart chart{.title = text(question["title"]), .range = {.low = 1, .high = 5}};
        for (const Value& system : items(question["systems"])) {
            for (std::size_t i = 0; const auto& [group, title] : groups) {
                chart.rows.push_back({.name = i == 0 ? text(system["name"]) : "",
                                      .value = number(system[group]["mean"]),
                                      .interval = interval(system[group][ends]),
                                      .text = fixed(number(system[group]["mean"]), 2),
                                      .style = series_style(i)});
                ++i;
            }
        }
        figure.panels.push_back(interval_chart(chart, 312));
    }
    return figure;
}

/// A row for each entry of each question's `list`; `cells` gives those after the question's title.
Table question_table(Table table, const Value& analysis, std::string_view list, const auto& cells) {
    table.columns.insert(table.columns.begin(), "Question");
    for (const Value& question : items(analysis["questions"])) {
        for (const Value& entry : items(question[list])) {
            std::vector<Cell> row = cells(entry);
            row.insert(row.begin(), {text(question["title"])});
            table.rows.push_back(std::move(row));
        }
    }
    return table;
}

Cell mean_cell(const Value& figures) {
    return estimate_cell(figures["mean"], figures["interval"], 2);
}

Cell test_cell(const Value& figures) {
    return {.text = p_value(number(figures["p_adjusted"])),
            .strong = number(figures["p_adjusted"]) < 0.05};
}

void add_systems(Document& document, const Value& analysis) {
    document.section("Systems");
    document.add(rating_verdicts(analysis));
    document.add(rating_figure(
        {.id = "ratings",
         .title = "Mean ratings",
         .caption =
             "From 1 to 5, with 95% intervals that allow for other listeners and other songs. "
             "They need two listeners, two songs a system, and ratings that are not all alike."},
        analysis, {{"all", "All listeners"}}, "interval"));
    document.add(
        question_table({.id = "differences",
                        .title = "Each system against each other",
                        .caption = "Listeners and songs are crossed random effects. Holm’s "
                                   "correction runs over the pairs of each question.",
                        .columns = {"A", "B", "A − B", "Adjusted p"},
                        .text_columns = 3},
                       analysis, "differences", [](const Value& pair) -> std::vector<Cell> {
                           return {{text(pair["a"])},
                                   {text(pair["b"])},
                                   estimate_cell(pair["difference"], pair["interval"], 2),
                                   test_cell(pair)};
                       }));
}

void add_experience(Document& document, const Value& analysis) {
    document.section("Experience");
    document.add(rating_figure(
        {.id = "ratings-by-experience",
         .title = "Ratings by musical experience",
         .caption =
             "The mean over a system’s songs, and a line from its lowest-rated song to its "
             "highest. "
             "Experience means both a formal education and over five years on an instrument."},
        analysis, {{"experienced", "With experience"}, {"inexperienced", "Without"}}, "range"));
    document.add(question_table(
        {.id = "means",
         .title = "Mean ratings by system and experience",
         .caption =
             "With 95% intervals. The test is of listeners with experience against those without.",
         .columns = {"System", "All", "With experience", "Without", "Difference", "Adjusted p"},
         .text_columns = 2},
        analysis, "systems", [](const Value& system) -> std::vector<Cell> {
            const Value& gap = system["experience_gap"];
            return {{text(system["name"])},
                    mean_cell(system["all"]),
                    mean_cell(system["experienced"]),
                    mean_cell(system["inexperienced"]),
                    estimate_cell(gap["difference"], gap["interval"], 2),
                    test_cell(gap)};
        }));
}

void add_songs(Document& document, const Value& analysis) {
    document.section("Songs");
    document.add(
        question_table({.id = "songs",
                        .title = "Mean ratings of each song",
                        .caption = "With 95% intervals over the listeners.",
                        .columns = {"System", "Song", "Mean"},
                        .text_columns = 3},
                       analysis, "songs", [](const Value& song) -> std::vector<Cell> {
                           return {{text(song["system"])}, {text(song["name"])}, mean_cell(song)};
                       }));
    document.section("Metrics");
    document.add(
        question_table({.id = "correlations",
                        .title = "Objective metrics against the songs’ mean ratings",
                        .caption = "Spearman’s ρ with 95% intervals; Holm’s correction runs over "
                                   "the metrics of each question. A metric with "
                                   "several entries counts as its distance from the mean of all "
                                   "the songs. Songs of all systems are pooled, so "
                                   "a metric that merely tells the systems apart correlates too.",
                        .columns = {"Metric", "Songs", "ρ", "Adjusted p"},
                        .text_columns = 2},
                       analysis, "correlations", [](const Value& metric) -> std::vector<Cell> {
                           return {{text(metric["metric"])},
                                   {fixed(number(metric["songs"]), 0)},
                                   estimate_cell(metric["rho"], metric["interval"], 2),
                                   test_cell(metric)};
                       }));
}

} // namespace

/// Its results are the analysis that docs/surveys.md describes.
struct SurveyReport {
    static constexpr About about{
        .name = "survey_report",
        .version = 1,
        .summary = "The page and plots of a listening test's outcome, for `survey analyze`.",
        .role = "internal"};

    void write(const ReportJob& job) const {
        const Value& analysis = job.results();
        const Value& listeners = analysis["listeners"];
        Document document(text(analysis["title"]),
                          fmt::format("{}, {} with musical experience · survey {}",
                                      counted(number(listeners["all"]), "listener"),
                                      fixed(number(listeners["experienced"]), 0),
                                      text(analysis["survey"])));
        add_systems(document, analysis);
        add_experience(document, analysis);
        add_songs(document, analysis);
        Table left_out{.id = "left-out",
                       .title = "Answer files that were not counted",
                       .columns = {"File", "Reason"},
                       .text_columns = 2};
        for (const Value& file : items(analysis["left_out"]))
            left_out.rows.push_back({{text(file["file"])}, {text(file["reason"])}});
        document.section("Left out");
        document.add(std::move(left_out));

        job.write("analysis.html", html_page(document));
        for (const Figure& figure : standalone_figures(document))
            job.write(figure.id + ".svg", standalone_svg(figure));
    }
};

} // namespace rostrum::reports

ROSTRUM_PLUGINS(rostrum::reports::SurveyReport)
