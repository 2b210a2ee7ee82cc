#pragma once

#include "graph/node_type.hpp"

namespace rostrum::graph {

/// Every kind of node: the host's own, and one for each plugin.
std::vector<NodeType> catalogue(const Installation& installation);

std::vector<NodeType> corpus_nodes();
std::vector<NodeType> transform_nodes(const Installation& installation);
std::vector<NodeType> model_nodes(const Installation& installation);
std::vector<NodeType> result_nodes(const Installation& installation);
std::vector<NodeType> writer_nodes(const Installation& installation);

} // namespace rostrum::graph
