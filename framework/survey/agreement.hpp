/// How well the metrics and the judge agree with the listeners.
#pragma once

#include "survey/responses.hpp"

namespace rostrum::survey {

std::vector<results::MetricCorrelation> metric_correlations(const Responses& responses);

/// Nothing if the key has no scores. `differences` have their `p_adjusted`.
std::optional<results::JudgeAgreement>
judge_agreement(const Responses& responses, std::span<const results::SystemDifference> differences);

} // namespace rostrum::survey
