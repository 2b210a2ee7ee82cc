#pragma once

#include "survey/answers.hpp"

namespace rostrum::survey {

/// The tree of analysis.json, as docs/surveys.md describes it. There must be a listener.
Value analyse(const Key& key, const Answers& answers);

} // namespace rostrum::survey
