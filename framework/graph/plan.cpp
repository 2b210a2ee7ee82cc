#include "graph/plan.hpp"

#include "graph/catalogue.hpp"

#include <support/json_text.hpp>
#include <support/names.hpp>

#include <fmt/format.h>

#include <numeric>

namespace rostrum::graph {
namespace {

template <class Body> void in_node(const Node& node, Body body) {
    with_context(fmt::format("node '{}'", node.name), body);
}

std::vector<std::size_t> all_below(std::size_t count) {
    std::vector<std::size_t> indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
}

std::vector<std::size_t> node_order(const Description& description) {
    const std::vector<std::string> names = description.names();
    Dag nodes;
    for (const std::string& name : names) nodes.add_vertex(name);
    for (std::size_t to = 0; to < names.size(); ++to) {
        in_node(description.nodes[to], [&] {
            for (const auto& [port, references] : description.nodes[to].inputs) {
                for (const std::string& reference : references) {
                    nodes.add_edge(
                        std::ranges::find(names, split_reference(reference, names).first) -
                            names.begin(),
                        to);
                }
            }
        });
    }
    return nodes.order_for(all_below(names.size()));
}

bool is_of_kind(const Vertex& vertex, registry::Kind kind) {
    return vertex.type->plugin && vertex.type->plugin->kind == kind;
}

bool gives_results(const Vertex& vertex) {
    return !vertex.type->outputs.empty() && vertex.type->outputs[0].type == PortType::results;
}

} // namespace

Plan::Plan(const Description& description, const Installation& installation)
    : seed_(description.seed), types_(catalogue(installation)) {
    for (const std::size_t index : node_order(description)) {
        const Node& node = description.nodes[index];
        in_node(node, [&] {
            auto& made = by_node_[node.name];
            for (Vertex& vertex :
                 expand(node, type_named(node.use), by_node_, description, installation)) {
                const Vertex* joined = join_measurement(vertex);
                if (!joined) joined = &add(std::move(vertex));
                if (std::ranges::count(made, joined) == 0) made.push_back(joined);
            }
            if (made.empty())
                throw UsageError("its inputs come from different values of one sweep");
        });
    }
    place_results(description);
    add_default_reports(installation.defaults["reports"]);
}

const NodeType& Plan::type_named(const std::string& use) const {
    const auto type = std::ranges::find(types_, use, &NodeType::name);
    if (type != types_.end()) return *type;
    std::vector<std::string> names(types_.size());
    std::ranges::transform(types_, names.begin(), &NodeType::name);
    throw unknown_name("plugin", use, names);
}

const Vertex& Plan::add(Vertex vertex) {
    if (vertices_.size() == max_vertices)
        throw UsageError(fmt::format("the graph has more than {} vertices", max_vertices));
    vertex.index = dag_.add_vertex(vertex.id);
    for (const auto& [port, links] : vertex.inputs) {
        for (const Link& link : links) {
            dag_.add_edge(link.vertex->index, vertex.index,
                          link.vertex->type->outputs.size() > 1 ? link.port + " as " + port : port);
        }
    }
    return vertices_.emplace_back(std::move(vertex));
}

/// Metric nodes on the same corpora become one vertex, and so share one pass and one report.
const Vertex* Plan::join_measurement(const Vertex& vertex) {
    const bool is_metric = is_of_kind(vertex, registry::Kind::metric);
    if (!is_metric && !is_of_kind(vertex, registry::Kind::report)) return nullptr;
    for (Vertex& earlier : vertices_) {
        if (!is_of_kind(earlier, vertex.type->plugin->kind) || earlier.inputs != vertex.inputs)
            continue;
        if (is_metric) {
            earlier.evaluation.metrics.push_back(vertex.evaluation.metrics.front());
            earlier.evaluation.metric_names += "," + vertex.evaluation.metric_names;
            return &earlier;
        }
        if (earlier.type != vertex.type) continue;
        if (earlier.params == vertex.params) return &earlier;
        throw UsageError(fmt::format("it would write over the files of '{}'", earlier.id));
    }
    return nullptr;
}

/// The first results in the file go in the output folder itself, and others in folders below it.
void Plan::place_results(const Description& description) {
    std::set<const Vertex*> placed;
    std::set<std::string> folders;
    for (const Node& node : description.nodes) {
        for (const Vertex* vertex : by_node_.at(node.name)) {
            if (!gives_results(*vertex) || !placed.insert(vertex).second || placed.size() == 1)
                continue;
            std::string folder = file_name_for(vertex->id);
            while (!folders.insert(folder).second) folder += '_';
            vertices_[vertex->index].folder = folder;
        }
    }
}

void Plan::add_default_reports(const Value& names) {
    // By index, since adding vertices invalidates iterators.
    for (const std::size_t index : all_below(vertices_.size())) {
        const Vertex& results = vertices_[index];
        if (!gives_results(results)) continue;
        for (const std::string& name : texts_of(names)) {
            const NodeType& type = type_named(name);
            const Vertex report{.node = name,
                                .id = name,
                                .type = &type,
                                .inputs = {{"results", {{&results, "results"}}}},
                                .params = registry::check_params(type.params, {})};
            const auto is_the_same = [&](const Vertex& other) {
                return other.type == &type && other.inputs == report.inputs;
            };
            if (std::ranges::none_of(vertices_, is_the_same)) add(report);
        }
    }
}

std::vector<const Vertex*> Plan::schedule(const std::vector<std::string>& only) const {
    std::vector<std::size_t> targets =
        only.empty() ? all_below(vertices_.size()) : std::vector<std::size_t>();
    for (const std::string& name : only) {
        const auto node = by_node_.find(name);
        const auto one = std::ranges::find(vertices_, name, &Vertex::id);
        if (node == by_node_.end() && one == vertices_.end()) {
            std::vector<std::string> ids(vertices_.size());
            std::ranges::transform(vertices_, ids.begin(), &Vertex::id);
            for (const auto& [known, made] : by_node_) ids.push_back(known);
            throw unknown_name("node", name, ids);
        }
        for (const Vertex* vertex : node == by_node_.end() ? std::vector{&*one} : node->second)
            targets.push_back(vertex->index);
    }
    std::vector<std::size_t> needed = dag_.order_for(targets);
    const std::set<std::size_t> is_needed(needed.begin(), needed.end());
    for (const Vertex& vertex : vertices_) {
        if (is_of_kind(vertex, registry::Kind::report) &&
            is_needed.contains(vertex.input("results").vertex->index))
            needed.push_back(vertex.index);
    }
    // Sources go first, so that a wrong path shows before any training.
    std::ranges::stable_partition(
        needed, [&](std::size_t index) { return vertices_[index].inputs.empty(); });
    std::vector<const Vertex*> order;
    for (const std::size_t index : dag_.order_for(needed)) order.push_back(&vertices_[index]);
    return order;
}

} // namespace rostrum::graph
