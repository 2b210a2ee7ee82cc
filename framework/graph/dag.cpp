#include "graph/dag.hpp"

#include "graph/node_type.hpp"

#include <support/json_text.hpp>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/depth_first_search.hpp>
#include <boost/range/iterator_range.hpp>
#include <fmt/format.h>

#include <numeric>

namespace rostrum::graph {

struct EdgePorts {
    std::string output;
    std::string input;
};

namespace {

/// Edges point from a vertex to what it needs, so that a search finishes inputs first.
using BoostGraph = boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS,
                                         boost::no_property, EdgePorts>;
using NameOf = std::function<std::string(std::size_t)>;

struct Ordering : boost::default_dfs_visitor {
    const NameOf* name_of;
    std::vector<std::size_t>* path;
    std::vector<std::size_t>* order;

    void discover_vertex(std::size_t vertex, const BoostGraph& /*graph*/) const {
        path->push_back(vertex);
    }
    void finish_vertex(std::size_t vertex, const BoostGraph& /*graph*/) const {
        path->pop_back();
        order->push_back(vertex);
    }
    void back_edge(const auto& edge, const BoostGraph& graph) const {
        const std::size_t first = boost::target(edge, graph);
        std::string steps;
        for (auto step = path->rbegin(); *step != first; ++step)
            steps += " -> " + (*name_of)(*step);
        throw UsageError(
            fmt::format("node '{0}': it is in a cycle: {0}{1} -> {0}", (*name_of)(first), steps));
    }
};

std::vector<std::size_t> inputs_first(const BoostGraph& graph,
                                      const std::vector<std::size_t>& targets,
                                      const NameOf& name_of) {
    std::vector<std::size_t> path;
    std::vector<std::size_t> order;
    std::vector<boost::default_color_type> colours(boost::num_vertices(graph), boost::white_color);
    for (const std::size_t target : targets) {
        if (colours[target] != boost::white_color) continue;
        boost::depth_first_visit(graph, target, Ordering{{}, &name_of, &path, &order},
                                 colours.data());
    }
    return order;
}

} // namespace

struct Dag::Edges {
    BoostGraph graph;
};

Dag::Dag() : edges_(std::make_unique<Edges>()) {}

Dag::~Dag() = default;

Vertex& Dag::add(Vertex vertex, const std::vector<Input>& inputs) {
    vertex.dag = this;
    vertex.index = boost::add_vertex(edges_->graph);
    for (const Input& input : inputs) connect(vertex, input);
    return vertices_.emplace_back(std::move(vertex));
}

void Dag::connect(const Vertex& vertex, const Input& input) {
    boost::add_edge(vertex.index, input.source.vertex->index, {input.source.port, input.port},
                    edges_->graph);
}

std::vector<Input> Dag::inputs_of(const Vertex& vertex) const {
    const BoostGraph& graph = edges_->graph;
    std::vector<Input> inputs;
    for (const auto& edge : boost::make_iterator_range(boost::out_edges(vertex.index, graph))) {
        inputs.push_back(
            {graph[edge].input, {&vertices_[boost::target(edge, graph)], graph[edge].output}});
    }
    return inputs;
}

std::vector<const Vertex*> Dag::consumers_of(const Vertex& vertex) const {
    const BoostGraph& graph = edges_->graph;
    std::vector<const Vertex*> consumers;
    for (const auto& edge : boost::make_iterator_range(boost::in_edges(vertex.index, graph)))
        consumers.push_back(&vertices_[boost::source(edge, graph)]);
    return consumers;
}

std::vector<const Vertex*> Dag::order_for(const std::vector<const Vertex*>& targets) const {
    std::vector<std::size_t> indices(targets.size());
    std::ranges::transform(targets, indices.begin(), &Vertex::index);
    std::vector<const Vertex*> order;
    for (const std::size_t index :
         inputs_first(edges_->graph, indices, [&](std::size_t at) { return vertices_[at].id; }))
        order.push_back(&vertices_[index]);
    return order;
}

std::string Dag::to_dot() const {
    std::string dot = "digraph rostrum {\n  rankdir=LR;\n  node [shape=box];\n";
    for (const Vertex& vertex : vertices_)
        dot += fmt::format("  {} [label={}];\n", vertex.index, to_json(vertex.id));
    for (const Vertex& vertex : vertices_) {
        for (const auto& [port, source] : inputs_of(vertex)) {
            const bool names_output = source.vertex->type->outputs.size() > 1;
            dot += fmt::format("  {} -> {} [label={}];\n", source.vertex->index, vertex.index,
                               to_json(names_output ? source.port + " as " + port : port));
        }
    }
    return dot + "}\n";
}

bool Vertex::is_source() const {
    return type->inputs.empty() && !type->plugin;
}

registry::ParamSpecs Vertex::param_specs() const {
    registry::ParamSpecs specs = type->params;
    if (type->takes_sample_params)
        std::ranges::copy(generator->sample_params, std::back_inserter(specs));
    return specs;
}

bool Vertex::was_given(std::string_view param) const {
    return std::ranges::count(given_params, param) > 0;
}

std::vector<Input> Vertex::inputs() const {
    return dag->inputs_of(*this);
}

std::vector<Link> Vertex::links(std::string_view port) const {
    std::vector<Link> found;
    for (Input& input : inputs()) {
        if (input.port == port) found.push_back(std::move(input.source));
    }
    return found;
}

std::vector<std::size_t> order_nodes(const std::vector<std::string>& names,
                                     const std::vector<std::vector<std::size_t>>& needs) {
    BoostGraph graph(names.size());
    for (std::size_t node = 0; node < needs.size(); ++node) {
        for (const std::size_t needed : needs[node]) boost::add_edge(node, needed, graph);
    }
    std::vector<std::size_t> all(names.size());
    std::iota(all.begin(), all.end(), 0);
    return inputs_first(graph, all, [&](std::size_t node) { return names[node]; });
}

} // namespace rostrum::graph
