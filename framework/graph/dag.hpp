#pragma once

#include <memory>
#include <string>
#include <vector>

namespace rostrum::graph {

/// The shape of a graph, apart from what its vertices do. Vertices are numbered as added.
class Dag {
public:
    Dag();

    std::size_t add_vertex(const std::string& name);
    void add_edge(std::size_t from, std::size_t to, const std::string& label = {});

    /// `targets` and all that they need, each after its inputs and otherwise in the order given.
    /// Throws `UsageError`, naming the vertices, on a cycle.
    std::vector<std::size_t> order_for(const std::vector<std::size_t>& targets) const;

    /// In Graphviz's language.
    std::string to_dot() const;

private:
    struct Graph;
    std::shared_ptr<Graph> graph_;
};

} // namespace rostrum::graph
