#include "graph/dag.hpp"

#include <support/json_text.hpp>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/depth_first_search.hpp>
#include <boost/range/iterator_range.hpp>
#include <fmt/format.h>

namespace rostrum::graph {

/// Edges point from a vertex to what it needs, so that a search finishes inputs first.
struct Dag::Graph
    : boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, std::string, std::string> {
};

namespace {

struct Ordering : boost::default_dfs_visitor {
    std::vector<std::size_t>* path;
    std::vector<std::size_t>* order;

    void discover_vertex(std::size_t vertex, const auto& /*graph*/) const {
        path->push_back(vertex);
    }
    void finish_vertex(std::size_t vertex, const auto& /*graph*/) const {
        path->pop_back();
        order->push_back(vertex);
    }
    void back_edge(const auto& edge, const auto& graph) const {
        const std::size_t first = boost::target(edge, graph);
        std::string cycle = graph[first];
        for (auto step = path->rbegin(); *step != first; ++step) cycle += " -> " + graph[*step];
        throw UsageError(fmt::format("node '{}': it is in a cycle: {} -> {}", graph[first], cycle,
                                     graph[first]));
    }
};

} // namespace

Dag::Dag() : graph_(std::make_shared<Graph>()) {}

std::size_t Dag::add_vertex(const std::string& name) {
    return boost::add_vertex(name, *graph_);
}

void Dag::add_edge(std::size_t from, std::size_t to, const std::string& label) {
    boost::add_edge(to, from, label, *graph_);
}

std::vector<std::size_t> Dag::order_for(const std::vector<std::size_t>& targets) const {
    std::vector<std::size_t> path;
    std::vector<std::size_t> order;
    std::vector<boost::default_color_type> colours(boost::num_vertices(*graph_),
                                                   boost::white_color);
    for (const std::size_t target : targets) {
        if (colours[target] != boost::white_color) continue;
        boost::depth_first_visit(*graph_, target, Ordering{{}, &path, &order}, colours.data());
    }
    return order;
}

std::string Dag::to_dot() const {
    const Graph& graph = *graph_;
    std::string dot = "digraph rostrum {\n  rankdir=LR;\n  node [shape=box];\n";
    for (const std::size_t vertex : boost::make_iterator_range(boost::vertices(graph))) {
        dot += fmt::format("  {} [label={}];\n", vertex, to_json(graph[vertex]));
    }
    for (const auto& edge : boost::make_iterator_range(boost::edges(graph))) {
        dot += fmt::format("  {} -> {} [label={}];\n", boost::target(edge, graph),
                           boost::source(edge, graph), to_json(graph[edge]));
    }
    return dot + "}\n";
}

} // namespace rostrum::graph
