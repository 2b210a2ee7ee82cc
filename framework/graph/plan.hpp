#pragma once

#include "graph/dag.hpp"
#include "graph/expansion.hpp"

namespace rostrum::graph {

/// A graph with its lists and sweeps expanded, checked whole from manifests alone.
class Plan {
public:
    /// Throws `UsageError`, naming the node and the fault. `installation` must outlive the plan.
    Plan(const Description& description, const Installation& installation);

    std::uint64_t seed() const { return seed_; }
    const std::vector<NodeType>& types() const { return types_; }
    const Dag& dag() const { return dag_; }
    const std::deque<Vertex>& vertices() const { return dag_.vertices(); }
    /// The vertices that give results, in the order of their nodes.
    const std::vector<const Vertex*>& results() const { return results_; }

    /// The vertices that the named nodes or vertices need, with their reports. No name means all.
    std::vector<const Vertex*> schedule(const std::vector<std::string>& only) const;

private:
    class Builder;

    std::vector<const Vertex*> vertices_named(const std::string& name) const;

    std::uint64_t seed_;
    std::vector<NodeType> types_;
    Dag dag_;
    ExpandedNodes nodes_;
    std::vector<const Vertex*> results_;
};

} // namespace rostrum::graph
