#pragma once

#include "graph/description.hpp"
#include "graph/node_type.hpp"

namespace rostrum::graph {

inline constexpr std::size_t max_vertices = 10'000;

/// What a node has expanded to.
struct ExpandedNode {
    /// Its place in the description.
    std::size_t position = 0;
    std::vector<const Vertex*> vertices;
    /// The vertices that give its results. A metric node's come from a `measure` or `compare`.
    std::vector<const Vertex*> results;
};

using ExpandedNodes = std::map<std::string, ExpandedNode>;

/// Splits `NODE` or `NODE.PORT`. A node's own name may hold dots.
std::pair<std::string, std::string> split_reference(const std::string& reference,
                                                    const ExpandedNodes& nodes);

/// A vertex that is not yet in the graph, and the edges that it is to have.
struct NewVertex {
    Vertex vertex;
    std::vector<Input> inputs;
};

/// A vertex, with checked parameters, for each way to choose among a node's inputs and swept
/// values. Inputs that descend from one sweep are paired by its value, not crossed.
std::vector<NewVertex> expand(const Node& node, const NodeType& type, const ExpandedNodes& nodes,
                              const fs::path& folder);

} // namespace rostrum::graph
