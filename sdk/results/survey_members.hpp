// The members that are written and read, in the order of analysis.json.
#pragma once

#include <rostrum/survey_analysis.hpp>

#include <boost/describe.hpp>

namespace rostrum::results {

// These name their inherited members themselves, to keep the order of analysis.json.
BOOST_DESCRIBE_STRUCT(RatingGap, (), (difference, interval, p_value, p_adjusted))
BOOST_DESCRIBE_STRUCT(SystemDifference, (), (a, b, difference, interval, p_value, p_adjusted))
BOOST_DESCRIBE_STRUCT(MetricCorrelation, (), (metric, songs, rho, interval, p_value, p_adjusted))

BOOST_DESCRIBE_STRUCT(MeanRating, (), (mean, interval, range))
BOOST_DESCRIBE_STRUCT(SystemRatings, (),
                      (name, songs, all, experienced, inexperienced, experience_gap))
BOOST_DESCRIBE_STRUCT(SongRating, (), (system, name, mean, interval))
BOOST_DESCRIBE_STRUCT(QuestionAnalysis, (),
                      (name, title, systems, differences, songs, correlations))
BOOST_DESCRIBE_STRUCT(LeftOutFile, (), (file, reason))
BOOST_DESCRIBE_STRUCT(ListenerCounts, (), (all, experienced, inexperienced))
BOOST_DESCRIBE_STRUCT(SurveyAnalysis, (), (format, survey, title, left_out, listeners, questions))

} // namespace rostrum::results
