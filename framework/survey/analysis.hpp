#pragma once

#include "survey/answers.hpp"

namespace rostrum::survey {

/// The answers must have a listener.
results::SurveyAnalysis analyse(const Key& key, const Answers& answers);

} // namespace rostrum::survey
