#pragma once

#include "graph/dag.hpp"
#include "graph/expansion.hpp"

#include <deque>

namespace rostrum::graph {

/// A graph with its lists and sweeps expanded, checked whole from manifests alone.
class Plan {
public:
    /// Throws `UsageError`, naming the node and the fault. `installation` must outlive the plan.
    Plan(const Description& description, const Installation& installation);
    Plan(const Plan&) = delete;
    Plan& operator=(const Plan&) = delete;

    std::uint64_t seed() const { return seed_; }
    /// Each after its inputs.
    const std::deque<Vertex>& vertices() const { return vertices_; }
    const Dag& dag() const { return dag_; }

    /// The vertices that the named nodes or vertices need, with their reports. No name means all.
    std::vector<const Vertex*> schedule(const std::vector<std::string>& only) const;

private:
    const NodeType& type_named(const std::string& use) const;
    const Vertex& add(Vertex vertex);
    const Vertex* join_measurement(const Vertex& vertex);
    void place_results(const Description& description);
    void add_default_reports(const Value& names);

    std::uint64_t seed_;
    std::vector<NodeType> types_;
    std::deque<Vertex> vertices_;
    Dag dag_;
    Expanded by_node_;
};

} // namespace rostrum::graph
