#pragma once

#include "graph/plan.hpp"

namespace rostrum::graph {

/// Runs one vertex at a time, each on all threads. Errors name the vertex.
Execution execute(const Plan& plan, store::Cache& cache, const ExecutionOptions& options);

} // namespace rostrum::graph
