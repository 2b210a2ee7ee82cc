#pragma once

#include "judge/findings/passages.hpp"

namespace rostrum::evaluate {

/// What a verdict holds against a set, worst first, without passages. Metrics that say the same of
/// it make one problem.
std::vector<results::Problem> problems_of(const judge::Verdict& verdict, const judge::Panel& panel);

/// Adds a problem in its place among the worst, unless it costs too little to be worth a sentence.
bool add_problem(std::vector<results::Problem>& problems, results::Problem problem);

/// That of the problem's clearest metric, if it has one.
std::optional<judge::Symptom> symptom_of(const results::Problem& problem,
                                         const judge::Verdict& verdict, const judge::Panel& panel);

} // namespace rostrum::evaluate
