#include "survey/responses.hpp"

#include <algorithm>
#include <cmath>

namespace rostrum::survey {

Responses::Responses(const Key& survey_key, const Answers& answers, std::size_t question)
    : key(survey_key), listeners(answers.listeners),
      ratings(std::ssize(listeners), std::ssize(key.songs)) {
    for (Eigen::Index row = 0; const Listener& listener : listeners) {
        (listener.experienced ? experienced : inexperienced).push_back(row);
        ratings.row(row++) =
            Eigen::RowVectorXd::Map(listener.ratings[question].data(), ratings.cols());
    }
    for (const auto& round : rounds_of(key)) {
        for (const std::size_t song : round)
            systems[key.songs[song].system].push_back(static_cast<Eigen::Index>(song));
    }
}

results::Interval Responses::scale() const {
    return task() == Task::ratings ? results::Interval{1, 5} : results::Interval{0, 1};
}

double Responses::answers_in_a_cell() const {
    return task() == Task::choice ? static_cast<double>(systems.size() - 1) : 1;
}

Ratings Responses::of(const std::string& system) const {
    return ratings(Eigen::placeholders::all, systems.at(system));
}

Ratings Responses::head_to_head(const std::string& a, const std::string& b) const {
    const Indices& of_a = systems.at(a);
    const Indices& of_b = systems.at(b);
    const auto cell = [&](Eigen::Index row, Eigen::Index round) {
        const double gap = ratings(row, of_a[round]) - ratings(row, of_b[round]);
        if (std::isnan(gap)) return gap;
        if (task() == Task::choice)
            return listeners[row].choices.contains({of_a[round], of_b[round]}) ? 1.0 : 0.0;
        return (std::clamp(gap, -1.0, 1.0) + 1) / 2;
    };
    return Ratings::NullaryExpr(ratings.rows(), std::min(std::ssize(of_a), std::ssize(of_b)), cell);
}

results::Interval interval_of(const Estimate& estimate, results::Interval bounds) {
    if (std::isnan(estimate.low)) return {};
    return {std::max(estimate.low, bounds.low), std::min(estimate.high, bounds.high)};
}

results::Share as_share(const Estimate& estimate) {
    return {estimate.value, interval_of(estimate, {0, 1})};
}

} // namespace rostrum::survey
