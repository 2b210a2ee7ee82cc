#include <rostrum/report.hpp>
#include <rostrum/survey_analysis.hpp>

#include <cmath>

#include <fmt/format.h>

#include "charts/charts.hpp"
#include "content/tree.hpp"
#include "document/svg.hpp"
#include "document/writers.hpp"

namespace rostrum::reports {
namespace {

using results::QuestionAnalysis;
using results::SurveyAnalysis;
using results::SystemRatings;

/// A group of listeners, with its title in a legend.
using ListenerGroup = std::pair<results::MeanRating SystemRatings::*, const char*>;

Bullets rating_verdicts(const SurveyAnalysis& analysis) {
    Bullets bullets;
    for (const QuestionAnalysis& question : analysis.questions) {
        std::vector<std::string> sentences;
        for (const results::SystemDifference& pair : question.differences) {
            if (pair.p_adjusted < 0.05) {
                sentences.push_back(fmt::format("{} is rated above {} by {} {}.", text(pair.a),
                                                text(pair.b), fixed(pair.difference, 2),
                                                bracketed(pair.interval, 2)));
            }
        }
        if (question.differences.empty()) continue;
        if (sentences.empty()) sentences.emplace_back("No two systems can be told apart.");
        bullets.push_back({text(question.title), std::move(sentences)});
    }
    return bullets;
}

/// A panel for each question, with a mark for each system and each of `groups`, and a line over the
/// field `ends`.
Figure rating_figure(Figure figure, const SurveyAnalysis& analysis,
                     std::initializer_list<ListenerGroup> groups,
                     results::Interval results::MeanRating::* ends) {
    for (const auto& [group, title] : groups)
        figure.keys.push_back(legend_key(title, series_style(figure.keys.size())));
    for (const QuestionAnalysis& question : analysis.questions) {
        IntervalChart chart{.title = text(question.title), .range = {.low = 1, .high = 5}};
        for (const SystemRatings& system : question.systems) {
            for (std::size_t i = 0; const auto& [group, title] : groups) {
                chart.rows.push_back({.name = i == 0 ? text(system.name) : "",
                                      .value = (system.*group).mean,
                                      .interval = system.*group.*ends,
                                      .text = fixed((system.*group).mean, 2),
                                      .style = series_style(i)});
                ++i;
            }
        }
        figure.panels.push_back(interval_chart(chart, 312));
    }
    return figure;
}

/// A row for each entry of each question's `list`; `cells` gives those after the question's title.
Table question_table(Table table, const SurveyAnalysis& analysis, auto list, const auto& cells) {
    table.columns.insert(table.columns.begin(), "Question");
    for (const QuestionAnalysis& question : analysis.questions) {
        for (const auto& entry : question.*list) {
            std::vector<Cell> row = cells(entry);
            row.insert(row.begin(), {text(question.title)});
            table.rows.push_back(std::move(row));
        }
    }
    return table;
}

Cell mean_cell(const auto& figures) {
    return estimate_cell(figures.mean, figures.interval, 2);
}

Cell test_cell(const results::RatingTest& figures) {
    return {.text = p_value(figures.p_adjusted), .strong = figures.p_adjusted < 0.05};
}

void add_systems(Document& document, const SurveyAnalysis& analysis) {
    document.section("Systems");
    document.add(rating_verdicts(analysis));
    document.add(rating_figure(
        {.id = "ratings",
         .title = "Mean ratings",
         .caption =
             "From 1 to 5, with 95% intervals that allow for other listeners and other songs. "
             "They need two listeners, two songs a system, and ratings that are not all alike."},
        analysis, {{&SystemRatings::all, "All listeners"}}, &results::MeanRating::interval));
    document.add(
        question_table({.id = "differences",
                        .title = "Each system against each other",
                        .caption = "Listeners and songs are crossed random effects. Holm’s "
                                   "correction runs over the pairs of each question.",
                        .columns = {"A", "B", "A − B", "Adjusted p"},
                        .text_columns = 3},
                       analysis, &QuestionAnalysis::differences,
                       [](const results::SystemDifference& pair) -> std::vector<Cell> {
                           return {{text(pair.a)},
                                   {text(pair.b)},
                                   estimate_cell(pair.difference, pair.interval, 2),
                                   test_cell(pair)};
                       }));
}

void add_experience(Document& document, const SurveyAnalysis& analysis) {
    document.section("Experience");
    document.add(rating_figure(
        {.id = "ratings-by-experience",
         .title = "Ratings by musical experience",
         .caption =
             "The mean over a system’s songs, and a line from its lowest-rated song to its "
             "highest. "
             "Experience means both a formal education and over five years on an instrument."},
        analysis,
        {{&SystemRatings::experienced, "With experience"},
         {&SystemRatings::inexperienced, "Without"}},
        &results::MeanRating::range));
    document.add(question_table(
        {.id = "means",
         .title = "Mean ratings by system and experience",
         .caption =
             "With 95% intervals. The test is of listeners with experience against those without.",
         .columns = {"System", "All", "With experience", "Without", "Difference", "Adjusted p"},
         .text_columns = 2},
        analysis, &QuestionAnalysis::systems, [](const SystemRatings& system) -> std::vector<Cell> {
            const results::RatingGap& gap = system.experience_gap;
            return {{text(system.name)},
                    mean_cell(system.all),
                    mean_cell(system.experienced),
                    mean_cell(system.inexperienced),
                    estimate_cell(gap.difference, gap.interval, 2),
                    test_cell(gap)};
        }));
}

void add_songs(Document& document, const SurveyAnalysis& analysis) {
    document.section("Songs");
    document.add(question_table({.id = "songs",
                                 .title = "Mean ratings of each song",
                                 .caption = "With 95% intervals over the listeners.",
                                 .columns = {"System", "Song", "Mean"},
                                 .text_columns = 3},
                                analysis, &QuestionAnalysis::songs,
                                [](const results::SongRating& song) -> std::vector<Cell> {
                                    return {
                                        {text(song.system)}, {text(song.name)}, mean_cell(song)};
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
                       analysis, &QuestionAnalysis::correlations,
                       [](const results::MetricCorrelation& metric) -> std::vector<Cell> {
                           return {{text(metric.metric)},
                                   {std::to_string(metric.songs)},
                                   estimate_cell(metric.rho, metric.interval, 2),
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
        const SurveyAnalysis analysis = results::survey_analysis(job.results());
        const results::ListenerCounts& listeners = analysis.listeners;
        Document document(text(analysis.title),
                          fmt::format("{}, {} with musical experience · survey {}",
                                      counted(listeners.all, "listener"), listeners.experienced,
                                      text(analysis.survey)));
        add_systems(document, analysis);
        add_experience(document, analysis);
        add_songs(document, analysis);
        Table left_out{.id = "left-out",
                       .title = "Answer files that were not counted",
                       .columns = {"File", "Reason"},
                       .text_columns = 2};
        for (const results::LeftOutFile& file : analysis.left_out)
            left_out.rows.push_back({{text(file.file)}, {text(file.reason)}});
        document.section("Left out");
        document.add(std::move(left_out));

        job.write("analysis.html", html_page(document));
        for (const Figure& figure : standalone_figures(document))
            job.write(figure.id + ".svg", standalone_svg(figure));
    }
};

} // namespace rostrum::reports

ROSTRUM_PLUGINS(rostrum::reports::SurveyReport)
