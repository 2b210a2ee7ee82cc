#pragma once

#include "graph/node_type.hpp"

namespace rostrum::graph {

/// A report tells the names of its files only by writing them. This runs the reports of a vertex
/// that gives results on a few made-up pieces, and throws if a file of the user's has such a name.
void rehearse_reports(const Job& results, const fs::path& folder);

} // namespace rostrum::graph
