#pragma once

#include <rostrum/results.hpp>

/// The outcome of a listening test. Members are named as the keys of analysis.json, which
/// docs/2-concepts/listening.md describes.
namespace rostrum::results {

/// What listeners do: rate each song, choose between two, or say if a person wrote it.
enum class SurveyTask : std::uint8_t { ratings, choice, human };

struct SurveyDesign {
    SurveyTask task = SurveyTask::ratings;
    /// How many songs of each system a listener hears, if not all.
    std::optional<std::size_t> per_listener;
    /// For the task `human`, the system whose songs people wrote.
    std::optional<std::string> human;
};

/// A share of answers, with its 95% interval.
struct Share {
    double mean = undefined;
    Interval interval;
};

/// One group of listeners' mean rating of a system, or the share of choices that it won, or of
/// hearings in which it was taken for human.
struct MeanRating {
    double mean = undefined;
    Interval interval;
    Interval range; ///< This runs from the lowest-rated song to the highest.
};

/// The test of a figure against 0, with the figure's 95% interval.
struct RatingTest {
    Interval interval;
    double p_value = undefined;
    double p_adjusted = undefined;
};

struct RatingGap : RatingTest {
    double difference = undefined;
};

struct SystemRatings {
    std::string name;
    std::size_t songs = 0;
    MeanRating all;
    MeanRating experienced;
    MeanRating inexperienced;
    RatingGap experience_gap;
    /// How often listeners were right about its songs and as many human ones. Guessing gives a
    /// half.
    std::optional<Share> accuracy;
};

struct SystemDifference : RatingGap {
    std::string a;
    std::string b;
    /// In a choice, how often `a` was preferred to `b`.
    std::optional<Share> preference;
};

struct SongRating {
    std::string system;
    std::string name;
    double mean = undefined;
    Interval interval;
};

struct MetricCorrelation : RatingTest {
    std::string metric;
    std::size_t songs = 0;
    double rho = undefined;
};

struct JudgeAgreement {
    /// Spearman's correlation of the judge's scores with the songs' means.
    std::size_t songs = 0;
    double rho = undefined;
    Interval interval;
    double p_value = undefined;
    /// How often the judge ordered two songs of a round as a listener did. Guessing gives a half.
    Share same_order;
    /// The pairs of systems that listeners told apart, and those that the judge orders as they do.
    std::size_t pairs_told_apart = 0;
    std::size_t pairs_agreed = 0;
    /// The mean score of each system's songs.
    ByName<double> scores;
};

struct QuestionAnalysis {
    std::string name;
    std::string title;
    std::vector<SystemRatings> systems; ///< The best comes first.
    std::vector<SystemDifference> differences;
    std::vector<SongRating> songs;
    std::vector<MetricCorrelation> correlations;
    std::optional<JudgeAgreement> judge;
};

struct LeftOutFile {
    std::string file;
    std::string reason;
};

struct ListenerCounts {
    std::size_t all = 0;
    std::size_t experienced = 0;
    std::size_t inexperienced = 0;
};

struct SurveyAnalysis {
    int format = 0;
    std::string survey;
    std::string title;
    /// Format 1 has none: every listener rated every song.
    std::optional<SurveyDesign> design;
    std::vector<LeftOutFile> left_out;
    ListenerCounts listeners;
    std::vector<QuestionAnalysis> questions;
};

/// These convert to and from the tree of analysis.json.
ROSTRUM_EXPORT Value to_value(const SurveyAnalysis& analysis);
ROSTRUM_EXPORT SurveyAnalysis survey_analysis(const Value& tree);
ROSTRUM_EXPORT Value to_value(const SurveyDesign& design);
ROSTRUM_EXPORT SurveyDesign survey_design(const Value& tree);
ROSTRUM_EXPORT std::string_view name_of(SurveyTask task);

} // namespace rostrum::results
