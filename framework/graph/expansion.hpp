#pragma once

#include "graph/description.hpp"
#include "graph/node_type.hpp"

namespace rostrum::graph {

inline constexpr std::size_t max_vertices = 10'000;

/// The vertices of the nodes expanded so far, by node.
using Expanded = std::map<std::string, std::vector<const Vertex*>>;

/// Splits `NODE` or `NODE.PORT`. A node's own name may hold dots.
std::pair<std::string, std::string> split_reference(const std::string& reference,
                                                    const std::vector<std::string>& nodes);

/// A checked vertex for each way to choose among a node's inputs and swept values. Inputs that
/// descend from one sweep are paired by its value, not crossed.
std::vector<Vertex> expand(const Node& node, const NodeType& type, const Expanded& upstream,
                           const Description& graph, const Installation& installation);

} // namespace rostrum::graph
