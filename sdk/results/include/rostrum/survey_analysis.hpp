#pragma once

#include <rostrum/results.hpp>

/// The outcome of a listening test. Members are named as the keys of analysis.json, which
/// docs/surveys.md describes.
namespace rostrum::results {

/// One group of listeners' mean rating of a system.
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
};

struct SystemDifference : RatingGap {
    std::string a;
    std::string b;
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

struct QuestionAnalysis {
    std::string name;
    std::string title;
    std::vector<SystemRatings> systems; ///< The best comes first.
    std::vector<SystemDifference> differences;
    std::vector<SongRating> songs;
    std::vector<MetricCorrelation> correlations;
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
    std::vector<LeftOutFile> left_out;
    ListenerCounts listeners;
    std::vector<QuestionAnalysis> questions;
};

/// These convert to and from the tree of analysis.json.
ROSTRUM_EXPORT Value to_value(const SurveyAnalysis& analysis);
ROSTRUM_EXPORT SurveyAnalysis survey_analysis(const Value& tree);

} // namespace rostrum::results
