#pragma once

#include "graph/vertex.hpp"

#include <deque>
#include <memory>

namespace rostrum::graph {

/// The vertices, and the Boost graph that checking, drawing and running all follow.
class Dag {
public:
    Dag();
    ~Dag();
    Dag(const Dag&) = delete;
    Dag& operator=(const Dag&) = delete;

    Vertex& add(Vertex vertex, const std::vector<Input>& inputs);
    void connect(const Vertex& vertex, const Input& input);

    /// They are in the order added, which `Vertex::index` counts.
    const std::deque<Vertex>& vertices() const { return vertices_; }
    Vertex& edit(const Vertex& vertex) { return vertices_[vertex.index]; }

    std::vector<Input> inputs_of(const Vertex& vertex) const;
    std::vector<const Vertex*> consumers_of(const Vertex& vertex) const;

    /// `targets` and all that they need, each after its inputs and otherwise in the order given.
    std::vector<const Vertex*> order_for(const std::vector<const Vertex*>& targets) const;

    /// The graph in Graphviz's language.
    std::string to_dot() const;

private:
    struct Edges;
    std::deque<Vertex> vertices_;
    std::unique_ptr<Edges> edges_;
};

/// Orders the nodes of a description so that each comes after the ones that it `needs`.
/// Throws `UsageError`, naming the nodes, on a cycle.
std::vector<std::size_t> order_nodes(const std::vector<std::string>& names,
                                     const std::vector<std::vector<std::size_t>>& needs);

} // namespace rostrum::graph
