/// The answers to one question as tables, whatever the survey's design.
#pragma once

#include <map>

#include "survey/answers.hpp"
#include "survey/ratings.hpp"

namespace rostrum::survey {

struct Responses {
    using Indices = std::vector<Eigen::Index>;

    Responses(const Key& survey_key, const Answers& answers, std::size_t question);

    Task task() const { return key.design.task; }
    /// The least and the most that a song can get.
    results::Interval scale() const;
    /// In a choice, a song meets one of each other system.
    double answers_in_a_cell() const;
    /// Listeners by the system's songs.
    Ratings of(const std::string& system) const;
    /// Listeners by rounds: 1 where the song of `a` was put above that of `b`, 0 where it was put
    /// below, and a half where they were put level.
    Ratings head_to_head(const std::string& a, const std::string& b) const;

    const Key& key;
    std::span<const Listener> listeners;
    /// Listeners by songs.
    Ratings ratings;
    Indices experienced;
    Indices inexperienced;
    /// The songs of each, round by round.
    std::map<std::string, Indices> systems;
};

/// No interval may reach beyond what the figure itself can be.
results::Interval interval_of(const Estimate& estimate, results::Interval bounds);
results::Share as_share(const Estimate& estimate);

} // namespace rostrum::survey
