#include "survey/analysis.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "stats/inference.hpp"
#include "survey/ratings.hpp"

namespace rostrum::survey {
namespace {

using Indices = std::vector<std::size_t>;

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
    for (std::size_t i = 0; i < answers.listeners.size(); ++i) {
        design.everyone.push_back(i);
        (answers.listeners[i].experienced ? design.experienced : design.inexperienced).push_back(i);
    }
    for (std::size_t i = 0; i < key.songs.size(); ++i)
        design.systems[key.songs[i].system].push_back(i);
    for (const std::string& metric : key.songs[0].features.keys())
        design.metrics.emplace_back(metric, metric_column(key, metric));
    return design;
}

Value with_estimate(Value record, std::string_view name, const Estimate& estimate, double least,
                    double most) {
    record[name] = estimate.value;
    record["interval"] =
        std::isnan(estimate.low)
            ? Value()
            : Value::list({std::max(estimate.low, least), std::min(estimate.high, most)});
    return record;
}

Value with_test(Value record, std::string_view name, const Estimate& estimate) {
    record = with_estimate(std::move(record), name, estimate, -4, 4);
    record["p_value"] = estimate.p_value;
    return record;
}

/// Gives each of one family of tests its `p_adjusted`.
Value corrected(std::vector<Value> tests) {
    std::vector<double> p_values;
    p_values.reserve(tests.size());
    for (const Value& test : tests)
        p_values.push_back(test["p_value"].is_null() ? stats::undefined : test["p_value"].number());
    const auto adjusted = stats::holm(p_values);
    for (std::size_t i = 0; i < tests.size(); ++i) tests[i]["p_adjusted"] = adjusted[i];
    return tests;
}

Value group_figures(const Ratings& ratings) {
    Value figures = with_estimate({}, "mean", crossed_mean(ratings), 1, 5);
    const auto [lowest, highest] = std::ranges::minmax(ratings.column_means());
    figures["range"] = ratings.rows() == 0 ? Value() : Value::list({lowest, highest});
    return figures;
}

std::vector<Value> system_figures(const Design& design, const Ratings& ratings) {
    std::vector<Value> systems;
    std::vector<Value> gaps;
    for (const auto& [name, songs] : design.systems) {
        const Ratings experienced = ratings.part(design.experienced, songs);
        const Ratings inexperienced = ratings.part(design.inexperienced, songs);
        systems.push_back(
            Value::object({{"name", name},
                           {"songs", songs.size()},
                           {"all", group_figures(ratings.part(design.everyone, songs))},
                           {"experienced", group_figures(experienced)},
                           {"inexperienced", group_figures(inexperienced)}}));
        gaps.push_back(
            with_test({}, "difference",
                      crossed_difference(experienced.transposed(), inexperienced.transposed())));
    }
    const Value corrected_gaps = corrected(std::move(gaps));
    for (std::size_t i = 0; i < systems.size(); ++i)
        systems[i]["experience_gap"] = corrected_gaps.items()[i];
    std::ranges::stable_sort(systems, std::greater{},
                             [](const Value& system) { return system["all"]["mean"].number(); });
    return systems;
}

Value question_figures(const Key& key, const Question& question, const Design& design,
                       const Ratings& ratings) {
    const auto systems = system_figures(design, ratings);
    const auto ratings_of = [&](const Value& system) {
        return ratings.part(design.everyone, design.systems.at(system["name"].text()));
    };
    std::vector<Value> differences;
    std::vector<Value> songs;
    for (auto a = systems.begin(); a != systems.end(); ++a) {
        for (auto b = a + 1; b != systems.end(); ++b) {
            differences.push_back(
                with_test(Value::object({{"a", (*a)["name"]}, {"b", (*b)["name"]}}), "difference",
                          crossed_difference(ratings_of(*a), ratings_of(*b))));
        }
        for (const std::size_t song : design.systems.at((*a)["name"].text())) {
            songs.push_back(with_estimate(
                Value::object({{"system", (*a)["name"]}, {"name", key.songs[song].name}}), "mean",
                mean_of(ratings.part(design.everyone, {&song, 1}).row_means()), 1, 5));
        }
    }
    std::vector<Value> correlations;
    for (const auto& [metric, column] : design.metrics) {
        const auto defined =
            std::ranges::count_if(column, [](double value) { return std::isfinite(value); });
        correlations.push_back(with_test(Value::object({{"metric", metric}, {"songs", defined}}),
                                         "rho", rank_correlation(column, ratings.column_means())));
    }
    return Value::object({{"name", question.name},
                          {"title", question.title},
                          {"systems", systems},
                          {"differences", corrected(std::move(differences))},
                          {"songs", songs},
                          {"correlations", corrected(std::move(correlations))}});
}

} // namespace

Value analyse(const Key& key, const Answers& answers) {
    const Design design = design_of(key, answers);
    Value analysis = Value::object({{"format", format},
                                    {"survey", key.survey},
                                    {"title", key.title},
                                    {"left_out", Value::list()}});
    for (const auto& [file, reason] : answers.left_out)
        analysis["left_out"].push_back(Value::object({{"file", file}, {"reason", reason}}));
    analysis["listeners"] = Value::object({{"all", design.everyone.size()},
                                           {"experienced", design.experienced.size()},
                                           {"inexperienced", design.inexperienced.size()}});
    for (std::size_t question = 0; question < key.questions.size(); ++question) {
        Ratings ratings(answers.listeners.size(), key.songs.size());
        for (std::size_t row = 0; row < ratings.rows(); ++row) {
            for (std::size_t song = 0; song < ratings.columns(); ++song)
                ratings.at(row, song) = answers.listeners[row].ratings[question][song];
        }
        analysis["questions"].push_back(
            question_figures(key, key.questions[question], design, ratings));
    }
    return analysis;
}

} // namespace rostrum::survey
