#pragma once

#include "evaluate/rows.hpp"

namespace rostrum::evaluate {

/// Results that say how they are made, and hold no figure yet: the settings, the metrics and the
/// signature.
results::Results describe_method(const Evaluation& evaluation, const Features& features);

/// Sentences on what the chosen metrics cannot see.
std::vector<std::string> blind_spots(const Evaluation& evaluation);

} // namespace rostrum::evaluate
