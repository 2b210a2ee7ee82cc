#pragma once

#include "graph/node_type.hpp"

namespace rostrum::graph {

/// The parameters that say what to measure, shared by `compare`, `measure` and `features`.
registry::ParamSpecs measuring_params();
/// Those, and the rest of what the `compare` node and command take.
registry::ParamSpecs comparing_params();

/// Turns those parameters, checked, into metrics with parameters of their own, a selector and a
/// method. With `audits`, adds the default checks against a training set.
evaluate::Evaluation resolve_metrics(const Value& params, bool audits,
                                     const Installation& installation, const fs::path& folder);

/// The metrics that are used if none is named: those of the profile, or the installed choice.
const Value& default_metrics(const Value& params, const Installation& installation);

} // namespace rostrum::graph
