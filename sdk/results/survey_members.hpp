// The members that are written and read, in the order of analysis.json.
#pragma once

#include <rostrum/survey_analysis.hpp>

#include <boost/describe.hpp>

namespace rostrum::results {

// These name their inherited members themselves, to keep the order of analysis.json.
BOOST_DESCRIBE_STRUCT(RatingGap, (), (difference, interval, p_value, p_adjusted))
BOOST_DESCRIBE_STRUCT(SystemDifference, (),
                      (a, b, difference, interval, p_value, p_adjusted, preference))
BOOST_DESCRIBE_STRUCT(MetricCorrelation, (), (metric, songs, rho, interval, p_value, p_adjusted))

BOOST_DESCRIBE_ENUM(SurveyTask, ratings, choice, human)
BOOST_DESCRIBE_STRUCT(SurveyDesign, (), (task, per_listener, human))
BOOST_DESCRIBE_STRUCT(Share, (), (mean, interval))
BOOST_DESCRIBE_STRUCT(JudgeAgreement, (),
                      (songs, rho, interval, p_value, same_order, pairs_told_apart, pairs_agreed,
                       scores))
BOOST_DESCRIBE_STRUCT(MeanRating, (), (mean, interval, range))
BOOST_DESCRIBE_STRUCT(SystemRatings, (),
                      (name, songs, all, experienced, inexperienced, experience_gap, accuracy))
BOOST_DESCRIBE_STRUCT(SongRating, (), (system, name, mean, interval))
BOOST_DESCRIBE_STRUCT(QuestionAnalysis, (),
                      (name, title, systems, differences, songs, correlations, judge))
BOOST_DESCRIBE_STRUCT(LeftOutFile, (), (file, reason))
BOOST_DESCRIBE_STRUCT(ListenerCounts, (), (all, experienced, inexperienced))
BOOST_DESCRIBE_STRUCT(SurveyAnalysis, (),
                      (format, survey, title, design, left_out, listeners, questions))

} // namespace rostrum::results
