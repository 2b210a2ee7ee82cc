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
using results::SurveyTask;
using results::SystemRatings;

/// A group of listeners, with its title in a legend.
using ListenerGroup = std::pair<results::MeanRating SystemRatings::*, const char*>;

/// How a task's figures are spoken of.
struct Terms {
    std::string means;
    std::string scale;
    Range range;
    std::string difference = "A − B is the gap between their means";
};

SurveyTask task_of(const SurveyAnalysis& analysis) {
    return analysis.design ? analysis.design->task : SurveyTask::ratings;
}

Terms terms_of(const SurveyAnalysis& analysis) {
    if (task_of(analysis) == SurveyTask::choice)
        return {"Share of choices won",
                "From none to all",
                {0, 1},
                "A − B is A’s lead in the choices between these two"};
    if (task_of(analysis) == SurveyTask::human)
        return {"Share taken for human", "From never to always", {0, 1}};
    return {"Mean ratings", "From 1 to 5", {1, 5}};
}

std::string share_text(const results::Share& share) {
    if (!share.interval.is_defined()) return percent(share.mean);
    return fmt::format("{} [{}, {}]", percent(share.mean), percent(share.interval.low),
                       percent(share.interval.high));
}

std::string verdict_on(const results::SystemDifference& pair, SurveyTask task) {
    if (pair.preference)
        return fmt::format("{} is preferred to {} in {} of their choices.", text(pair.a),
                           text(pair.b), share_text(*pair.preference));
    return fmt::format("{} is {} {} by {} {}.", text(pair.a),
                       task == SurveyTask::human ? "taken for human more often than"
                                                 : "rated above",
                       text(pair.b), fixed(pair.difference, 2), bracketed(pair.interval, 2));
}

Bullets rating_verdicts(const SurveyAnalysis& analysis) {
    Bullets bullets;
    for (const QuestionAnalysis& question : analysis.questions) {
        std::vector<std::string> sentences;
        for (const results::SystemDifference& pair : question.differences) {
            if (pair.p_adjusted < 0.05) sentences.push_back(verdict_on(pair, task_of(analysis)));
        }
        if (question.differences.empty()) continue;
        if (sentences.empty()) sentences.emplace_back("No two systems can be told apart.");
        for (const SystemRatings& system : question.systems) {
            if (!system.accuracy) continue;
            sentences.push_back(fmt::format(
                "Listeners tell {} from human music {} of the time, where guessing gives 50%.",
                text(system.name), share_text(*system.accuracy)));
        }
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
        IntervalChart chart{.title = text(question.title), .range = terms_of(analysis).range};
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
         .title = terms_of(analysis).means,
         .caption = terms_of(analysis).scale +
                    ", with 95% intervals that allow for other listeners and other songs. They "
                    "need two listeners and two songs a system."},
        analysis, {{&SystemRatings::all, "All listeners"}}, &results::MeanRating::interval));
    document.add(
        question_table({.id = "differences",
                        .title = "Each system against each other",
                        .caption = terms_of(analysis).difference +
                                   ". Listeners and songs are crossed random effects. Holm’s "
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

void add_judge(Document& document, const SurveyAnalysis& analysis) {
    document.section("The judge");
    Table agreement{
        .id = "judge",
        .title = "How well the judge agrees with the listeners",
        .caption =
            "ρ is Spearman’s, between the judge’s scores and the songs’ means. Same order is how "
            "often the judge put two songs in the order that a listener did, where guessing gives "
            "0.5. The last column counts the pairs of systems that listeners told apart.",
        .columns = {"Question", "Songs", "ρ", "Same order", "Pairs of systems agreed"}};
    for (const QuestionAnalysis& question : analysis.questions) {
        if (const auto& judge = question.judge) {
            agreement.rows.push_back(
                {{text(question.title)},
                 {std::to_string(judge->songs)},
                 estimate_cell(judge->rho, judge->interval, 2),
                 mean_cell(judge->same_order),
                 {fmt::format("{} of {}", judge->pairs_agreed, judge->pairs_told_apart)}});
        }
    }
    document.add(std::move(agreement));
    Table scores{.id = "judge-scores",
                 .title = "The judge’s mean score of each system’s songs",
                 .columns = {"System", "Score"}};
    if (const auto& judge = analysis.questions.at(0).judge) {
        for (const auto& [system, score] : judge->scores)
            scores.rows.push_back({{text(system)}, {fixed(score, 2)}});
    }
    document.add(std::move(scores));
}

void add_experience(Document& document, const SurveyAnalysis& analysis) {
    document.section("Experience");
    document.add(rating_figure(
        {.id = "ratings-by-experience",
         .title = terms_of(analysis).means + " by musical experience",
         .caption =
             "The mean over a system’s songs, and a line from its lowest song to its "
             "highest. "
             "Experience means both a formal education and over five years on an instrument."},
        analysis,
        {{&SystemRatings::experienced, "With experience"},
         {&SystemRatings::inexperienced, "Without"}},
        &results::MeanRating::range));
    document.add(question_table(
        {.id = "means",
         .title = terms_of(analysis).means + " by system and experience",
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
                                 .title = terms_of(analysis).means + ", for each song",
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
                        .title = "Objective metrics against the songs’ means",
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

/// Its results are the analysis that docs/2-concepts/listening.md describes.
struct SurveyReport {
    static constexpr About about{
        .name = "survey_report",
        .version = 2,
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
        add_judge(document, analysis);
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
        for (const Figure* figure : document.all<Figure>())
            job.write(figure->id + ".svg", standalone_svg(*figure));
    }
};

} // namespace rostrum::reports

ROSTRUM_PLUGINS(rostrum::reports::SurveyReport)
