#pragma once

#include "graph/plan.hpp"

namespace rostrum::graph {

struct RunOptions {
    fs::path out;
    /// Nodes or vertices to run, with what they need. Empty means all.
    std::vector<std::string> only;
    bool uses_cache = true;
    bool allows_commands = false;
};

/// Runs one vertex at a time, each on all threads. Errors name the vertex.
Outcome execute(const Plan& plan, store::Cache& cache, const RunOptions& options);

} // namespace rostrum::graph
