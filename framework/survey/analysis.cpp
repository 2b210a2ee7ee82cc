#include "survey/analysis.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>

#include "stats/inference.hpp"
#include "survey/ratings.hpp"

namespace rostrum::survey {
namespace {

using Indices = std::vector<Eigen::Index>;

/// Who listened to what, as rows and columns of each question's ratings.
struct Design {
    Indices everyone;
    Indices experienced;
    Indices inexperienced;
    std::map<std::string, Indices> systems;
    std::vector<std::pair<std::string, std::vector<double>>> metrics; ///< One number for each song.
};

/// An array counts as its distance from the mean of all songs that have one.
std::vector<double> metric_column(const Key& key, const std::string& metric) {
    std::vector<double> sum;
    double count = 0;
    for (const Song& song : key.songs) {
        if (!song.features[metric].is_list()) continue;
        const auto entries = song.features[metric].numbers();
        if (count > 0 && entries.size() != sum.size())
            throw Error("the key's values of " + metric + " differ in size");
        sum.resize(entries.size());
        std::ranges::transform(sum, entries, sum.begin(), std::plus{});
        ++count;
    }
    std::vector<double> column;
    for (const Song& song : key.songs) {
        const Value& value = song.features[metric];
        if (!value.is_list()) {
            column.push_back(value.is_number() ? value.number() : stats::undefined);
            continue;
        }
        const auto gap = [&](double total, double entry) {
            return std::pow(entry - (total / count), 2);
        };
        column.push_back(std::sqrt(std::transform_reduce(
            sum.begin(), sum.end(), value.numbers().begin(), 0.0, std::plus{}, gap)));
    }
    return column;
}

Design design_of(const Key& key, const Answers& answers) {
    Design design;
    for (Eigen::Index i = 0; i < std::ssize(answers.listeners); ++i) {
        design.everyone.push_back(i);
        (answers.listeners[i].experienced ? design.experienced : design.inexperienced).push_back(i);
    }
    for (Eigen::Index i = 0; i < std::ssize(key.songs); ++i)
        design.systems[key.songs[i].system].push_back(i);
    for (const std::string& metric : key.songs[0].features.keys())
        design.metrics.emplace_back(metric, metric_column(key, metric));
    return design;
}

/// No interval may reach beyond what the figure itself can be.
results::Interval interval_of(const Estimate& estimate, double least, double most) {
    if (std::isnan(estimate.low)) return {};
    return {std::max(estimate.low, least), std::min(estimate.high, most)};
}

results::RatingTest test_of(const Estimate& estimate) {
    return {.interval = interval_of(estimate, -4, 4), .p_value = estimate.p_value};
}

results::RatingGap gap_between(const Ratings& a, const Ratings& b) {
    const Estimate estimate = crossed_difference(a, b);
    return {test_of(estimate), estimate.value};
}

/// Gives each of one family of tests its `p_adjusted`.
void correct(auto&& tests) {
    std::vector<double> p_values;
    std::ranges::transform(tests, std::back_inserter(p_values), &results::RatingTest::p_value);
    const auto adjusted = stats::holm(p_values);
    for (std::size_t i = 0; results::RatingTest& test : tests) test.p_adjusted = adjusted[i++];
}

results::MeanRating mean_rating(const Ratings& ratings) {
    if (ratings.rows() == 0) return {};
    const Estimate mean = crossed_mean(ratings);
    const auto [lowest, highest] = std::ranges::minmax(column_means(ratings));
    return {mean.value, interval_of(mean, 1, 5), {lowest, highest}};
}

std::vector<results::SystemRatings> rank_systems(const Design& design, const Ratings& ratings) {
    std::vector<results::SystemRatings> systems;
    for (const auto& [name, songs] : design.systems) {
        const Ratings experienced = ratings(design.experienced, songs);
        const Ratings inexperienced = ratings(design.inexperienced, songs);
        systems.push_back(
            {.name = name,
             .songs = songs.size(),
             .all = mean_rating(ratings(design.everyone, songs)),
             .experienced = mean_rating(experienced),
             .inexperienced = mean_rating(inexperienced),
             .experience_gap = gap_between(experienced.transpose(), inexperienced.transpose())});
    }
    correct(systems | std::views::transform(&results::SystemRatings::experience_gap));
    std::ranges::stable_sort(systems, std::greater{},
                             [](const results::SystemRatings& system) { return system.all.mean; });
    return systems;
}

results::QuestionAnalysis analyse_question(const Key& key, const Question& question,
                                           const Design& design, const Ratings& ratings) {
    results::QuestionAnalysis analysis{question.name, question.title,
                                       rank_systems(design, ratings)};
    const auto ratings_of = [&](const std::string& system) -> Ratings {
        return ratings(design.everyone, design.systems.at(system));
    };
    for (auto a = analysis.systems.begin(); a != analysis.systems.end(); ++a) {
        for (auto b = a + 1; b != analysis.systems.end(); ++b) {
            analysis.differences.push_back(
                {gap_between(ratings_of(a->name), ratings_of(b->name)), a->name, b->name});
        }
        for (const Eigen::Index song : design.systems.at(a->name)) {
            const Estimate mean = mean_of(row_means(ratings.col(song)));
            analysis.songs.push_back(
                {a->name, key.songs[song].name, mean.value, interval_of(mean, 1, 5)});
        }
    }
    for (const auto& [metric, column] : design.metrics) {
        const auto defined = static_cast<std::size_t>(
            std::ranges::count_if(column, [](double value) { return std::isfinite(value); }));
        const Estimate rho = rank_correlation(column, column_means(ratings));
        analysis.correlations.push_back({test_of(rho), metric, defined, rho.value});
    }
    correct(analysis.differences);
    correct(analysis.correlations);
    return analysis;
}

} // namespace

results::SurveyAnalysis analyse(const Key& key, const Answers& answers) {
    const Design design = design_of(key, answers);
    results::SurveyAnalysis analysis{.format = format,
                                     .survey = key.survey,
                                     .title = key.title,
                                     .left_out = answers.left_out,
                                     .listeners = {design.everyone.size(),
                                                   design.experienced.size(),
                                                   design.inexperienced.size()}};
    for (std::size_t question = 0; question < key.questions.size(); ++question) {
        Ratings ratings(std::ssize(answers.listeners), std::ssize(key.songs));
        for (Eigen::Index row = 0; const Listener& listener : answers.listeners)
            ratings.row(row++) =
                Eigen::RowVectorXd::Map(listener.ratings[question].data(), ratings.cols());
        analysis.questions.push_back(
            analyse_question(key, key.questions[question], design, ratings));
    }
    return analysis;
}

} // namespace rostrum::survey
