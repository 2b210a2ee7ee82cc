#pragma once

#include "graph/node_type.hpp"

/// The conditions of a `filter` node that need a metric or the judge.
namespace rostrum::graph {

/// Checks them, and gives the vertex the metrics that they need.
void check_figure_filter(Vertex& vertex, const Installation& installation, const fs::path& folder);

corpus::Corpus filter_by_figures(corpus::Corpus pieces, const Job& job);

} // namespace rostrum::graph
