#pragma once

#include "graph/node_type.hpp"

namespace rostrum::graph {

/// The parameters that say what to measure, shared by `compare`, `measure` and `features`.
registry::ParamSpecs measuring_params();
/// Those, and the rest of what the `compare` node and command take.
registry::ParamSpecs comparing_params();

/// `auditing` is comparing, with the default checks against a training set.
enum class Purpose : std::uint8_t { measuring, comparing, auditing };

/// Turns those parameters, checked, into metrics with parameters of their own, a selector and a
/// method.
evaluate::Evaluation resolve_metrics(const Value& params, Purpose purpose,
                                     const Installation& installation, const fs::path& folder);

/// The metrics that are used if none is named: those of the profile, or the installed choice.
Value default_metrics(const Value& params, Purpose purpose, const Installation& installation);

} // namespace rostrum::graph
