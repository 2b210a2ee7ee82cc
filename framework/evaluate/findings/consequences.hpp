#pragma once

#include "judge/panel.hpp"

namespace rostrum::evaluate {

/// A fault, and those that it brings about in other metrics, each by its sentence.
struct Consequences {
    std::string root;
    std::vector<std::string> symptoms;
    /// It explains a symptom whose penalty is at most so many times its own.
    double reach;
};

/// What is known of the judge's own metrics. A root comes before the roots that it explains.
std::vector<Consequences> consequences_in(const judge::Panel& panel);

} // namespace rostrum::evaluate
