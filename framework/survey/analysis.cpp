#include "survey/analysis.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "stats/inference.hpp"
#include "survey/agreement.hpp"
#include "survey/responses.hpp"

namespace rostrum::survey {
namespace {

/// Gives each of one family of tests its `p_adjusted`.
void correct(auto&& tests) {
    std::vector<double> p_values;
    std::ranges::transform(tests, std::back_inserter(p_values), &results::RatingTest::p_value);
    const auto adjusted = stats::holm(p_values);
    for (std::size_t i = 0; results::RatingTest& test : tests) test.p_adjusted = adjusted[i++];
}

results::RatingGap gap_of(const Responses& responses, const Estimate& estimate) {
    const double widest = responses.scale().high - responses.scale().low;
    return {{.interval = interval_of(estimate, {-widest, widest}), .p_value = estimate.p_value},
            estimate.value};
}

results::MeanRating mean_rating(const Responses& responses, const Ratings& ratings) {
    std::vector<double> songs = column_means(ratings);
    std::erase_if(songs, [](double mean) { return std::isnan(mean); });
    if (songs.empty()) return {};
    const Estimate mean = responses.task() == Task::ratings
                              ? crossed_mean(ratings)
                              : crossed_share(ratings, responses.answers_in_a_cell());
    const auto [lowest, highest] = std::ranges::minmax(songs);
    return {mean.value, interval_of(mean, responses.scale()), {lowest, highest}};
}

/// How often listeners put `a` above `b`: by choosing it, or by taking it alone for human. Where
/// they take both or neither for human, that counts half.
Estimate share_above(const Responses& responses, const std::string& a, const std::string& b) {
    return crossed_share(responses.head_to_head(a, b), responses.task() == Task::human ? 2 : 1);
}

std::vector<results::SystemRatings> rank_systems(const Responses& responses) {
    std::vector<results::SystemRatings> systems;
    const std::optional<std::string>& human = responses.key.design.human;
    for (const auto& [name, songs] : responses.systems) {
        const Ratings experienced = responses.ratings(responses.experienced, songs);
        const Ratings inexperienced = responses.ratings(responses.inexperienced, songs);
        systems.push_back(
            {.name = name,
             .songs = songs.size(),
             .all = mean_rating(responses, responses.of(name)),
             .experienced = mean_rating(responses, experienced),
             .inexperienced = mean_rating(responses, inexperienced),
             .experience_gap = gap_of(responses, group_difference(experienced, inexperienced))});
        if (human && name != *human)
            systems.back().accuracy = as_share(share_above(responses, *human, name));
    }
    correct(systems | std::views::transform(&results::SystemRatings::experience_gap));
    std::ranges::stable_sort(systems, std::greater{},
                             [](const results::SystemRatings& system) { return system.all.mean; });
    return systems;
}

results::SystemDifference difference_between(const Responses& responses, const std::string& a,
                                             const std::string& b) {
    if (responses.task() == Task::ratings)
        return {gap_of(responses, system_difference(responses.of(a), responses.of(b))), a, b};
    const Estimate share = share_above(responses, a, b);
    const Estimate lead{(2 * share.value) - 1, (2 * share.low) - 1, (2 * share.high) - 1,
                        share.p_value};
    results::SystemDifference difference{gap_of(responses, lead), a, b};
    if (responses.task() == Task::choice) difference.preference = as_share(share);
    return difference;
}

results::QuestionAnalysis analyse_question(const Responses& responses, const Question& question) {
    results::QuestionAnalysis analysis{question.name, question.title, rank_systems(responses)};
    for (auto a = analysis.systems.begin(); a != analysis.systems.end(); ++a) {
        for (auto b = a + 1; b != analysis.systems.end(); ++b)
            analysis.differences.push_back(difference_between(responses, a->name, b->name));
        for (const Eigen::Index song : responses.systems.at(a->name)) {
            const Estimate mean = (responses.task() == Task::ratings ? mean_of : share_of)(
                row_means(responses.ratings.col(song)));
            analysis.songs.push_back({a->name, responses.key.songs[song].name, mean.value,
                                      interval_of(mean, responses.scale())});
        }
    }
    correct(analysis.differences);
    analysis.correlations = metric_correlations(responses);
    correct(analysis.correlations);
    analysis.judge = judge_agreement(responses, analysis.differences);
    return analysis;
}

} // namespace

results::SurveyAnalysis analyse(const Key& key, const Answers& answers) {
    const std::size_t all = answers.listeners.size();
    const auto experienced = static_cast<std::size_t>(
        std::ranges::count(answers.listeners, true, &Listener::experienced));
    results::SurveyAnalysis analysis{.format = key.format,
                                     .survey = key.survey,
                                     .title = key.title,
                                     .left_out = answers.left_out,
                                     .listeners = {all, experienced, all - experienced}};
    if (key.format > 1) analysis.design = key.design;
    for (std::size_t question = 0; question < key.questions.size(); ++question)
        analysis.questions.push_back(
            analyse_question(Responses(key, answers, question), key.questions[question]));
    return analysis;
}

} // namespace rostrum::survey
