#pragma once

#include "graph/plan.hpp"

namespace rostrum::graph {

/// Runs one vertex at a time, each on all threads. Errors name the vertex.
Outcome execute(const Plan& plan, store::Cache& cache, const RunOptions& options);

} // namespace rostrum::graph
