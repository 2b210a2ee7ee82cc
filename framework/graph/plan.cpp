#include "graph/plan.hpp"

#include "graph/absent.hpp"
#include "graph/catalogue.hpp"
#include "graph/folders.hpp"
#include "graph/metric_wiring.hpp"
#include "graph/resources.hpp"

#include <support/json_text.hpp>
#include <support/names.hpp>

#include <fmt/format.h>

namespace rostrum::graph {
namespace {

template <class Body> void in_node(const std::string& name, Body body) {
    with_context(fmt::format("node '{}'", name), body);
}

} // namespace

/// Fills a plan from a description.
class Plan::Builder {
public:
    Builder(Plan& plan, const Description& description, const Installation& installation)
        : plan_(plan), dag_(plan.dag_), nodes_(description.nodes), description_(description),
          installation_(installation) {}

    void build() {
        for (std::size_t at = 0; at < nodes_.size(); ++at)
            plan_.nodes_[nodes_[at].name].position = at;
        const std::vector<std::size_t> order = node_order();
        wire_metrics();
        for (const std::size_t at : order) in_node(nodes_[at].name, [&] { add_node(nodes_[at]); });
        // Only now is it known which metrics share each of these.
        for (Vertex* vertex : added_for_metrics_) in_node(vertex->node, [&] { check(*vertex); });
        list_results();
        if (description_.adds_default_reports) add_default_reports();
        assign_folders(dag_, plan_.results_);
    }

private:
    const NodeType& type_named(const std::string& use) const {
        const auto type = std::ranges::find(plan_.types_, use, &NodeType::name);
        if (type != plan_.types_.end()) return *type;
        refuse_if_absent(installation_, use);
        std::vector<std::string> names(plan_.types_.size());
        std::ranges::transform(plan_.types_, names.begin(), &NodeType::name);
        throw unknown_name("plugin", use, names);
    }

    std::size_t position_of(const std::string& reference) const {
        return plan_.nodes_.at(split_reference(reference, plan_.nodes_).first).position;
    }

    std::vector<std::size_t> node_order() const {
        std::vector<std::vector<std::size_t>> needs;
        for (const Node& node : nodes_) {
            in_node(node.name, [&] {
                type_named(node.use);
                auto& needed = needs.emplace_back();
                for (const auto& [port, references] : node.inputs) {
                    for (const std::string& reference : references)
                        needed.push_back(position_of(reference));
                }
            });
        }
        return order_nodes(description_.names(), needs);
    }

    void wire_metrics() {
        const auto find_metric = [&](const std::string& reference) -> const Node* {
            const Node& node = nodes_[position_of(reference)];
            return type_named(node.use).gives(PortType::metric) ? &node : nullptr;
        };
        for (Node& node : nodes_) {
            if (type_named(node.use).gives(PortType::results))
                in_node(node.name, [&] { node = wire_metric_nodes(node, find_metric); });
            for (const auto& [port, references] : node.inputs) {
                for (const std::string& reference : references)
                    ports_fed_by_[nodes_[position_of(reference)].name].insert(port);
            }
        }
    }

    Vertex& add(Vertex vertex, const std::vector<Input>& inputs) {
        if (dag_.vertices().size() == max_vertices)
            throw UsageError(fmt::format("the graph has more than {} vertices", max_vertices));
        return dag_.add(std::move(vertex), inputs);
    }

    void check(Vertex& vertex) const {
        if (vertex.type->check) vertex.type->check(vertex, installation_, description_.folder);
    }

    void add_node(const Node& node) {
        const NodeType& type = type_named(node.use);
        if (node.resources.size() > 0 && !type.can_be_job)
            throw UsageError(
                "'resources' belong on a node that trains, or on 'extend' or 'sample'");
        const std::set<std::string>& fed = ports_fed_by_[node.name];
        const bool reports_alone =
            type.gives(PortType::metric) && (fed.contains("results") || !fed.contains("metrics"));
        ExpandedNode& expanded = plan_.nodes_.at(node.name);
        for (auto& [made, inputs] : expand(node, type, plan_.nodes_, description_.folder)) {
            if (type.is_plugin(registry::Kind::report)) {
                const Vertex* twin = report_of(*inputs.front().source.vertex, type);
                if (twin && twin->params != made.params)
                    throw UsageError(
                        fmt::format("it would write over the files of '{}'", twin->id));
                made.is_duplicate = twin != nullptr;
            }
            if (type.can_be_job)
                made.resources = merge_resources(description_.resources, node.resources);
            Vertex& vertex = add(std::move(made), inputs);
            check(vertex);
            expanded.vertices.push_back(&vertex);
            if (type.gives(PortType::results)) {
                vertex.results_name = vertex.id;
                expanded.results.push_back(&vertex);
            } else if (reports_alone) {
                const Vertex* results = &results_for_metric(vertex);
                if (expanded.results.empty() || expanded.results.back() != results)
                    expanded.results.push_back(results);
            }
        }
    }

    /// A metric node that feeds no `compare` or `measure` gets one. Metrics of the same corpora
    /// share theirs, and with it a pass and a report.
    const Vertex& results_for_metric(const Vertex& metric) {
        const bool is_set_metric = metric.type->is_plugin(registry::Kind::set_metric);
        const NodeType& type =
            type_named(metric.type->is_plugin(registry::Kind::metric) ? "measure" : "compare");
        for (const Port& port : type.inputs) {
            if (!port.is_optional && !metric.has(port.name))
                throw UsageError(fmt::format("its input '{}' is not connected", port.name));
        }
        std::vector<Input> sets = metric.inputs();
        std::erase_if(sets, [](const Input& input) { return input.port == "model"; });
        Vertex*& results = measure_of_[sets];
        if (!results || is_set_metric) {
            results = &add({.node = metric.node,
                            .id = fmt::format("{}[{}]", type.name, metric.id),
                            .type = &type,
                            .labels = is_set_metric ? metric.labels : std::vector<Label>(),
                            .params = registry::check_params(type.params, {}),
                            .results_name = metric.id},
                           sets);
            added_for_metrics_.push_back(results);
        } else {
            results->id.insert(results->id.size() - 1, "," + metric.id);
        }
        dag_.connect(*results, {"metrics", {&metric, metric.type->outputs.front().name}});
        return *results;
    }

    const Vertex* report_of(const Vertex& results, const NodeType& type) const {
        const std::vector<const Vertex*> reports = dag_.consumers_of(results);
        const auto found = std::ranges::find(reports, &type, &Vertex::type);
        return found == reports.end() ? nullptr : *found;
    }

    void list_results() {
        std::set<const Vertex*> listed;
        for (const Node& node : nodes_) {
            std::ranges::copy_if(
                plan_.nodes_.at(node.name).results, std::back_inserter(plan_.results_),
                [&](const Vertex* vertex) { return listed.insert(vertex).second; });
        }
    }

    void add_default_reports() {
        for (const Vertex* results : plan_.results_) {
            const char* list = results->evaluation.choose ? "study_reports" : "reports";
            for (const std::string& name : texts_of(installation_.defaults[list])) {
                const NodeType& type = type_named(name);
                if (report_of(*results, type)) continue;
                add({.node = name,
                     .id = name,
                     .type = &type,
                     .params = registry::check_params(type.params, {})},
                    {{"results", {results, "results"}}});
            }
        }
    }

    Plan& plan_;
    Dag& dag_;
    std::vector<Node> nodes_;
    const Description& description_;
    const Installation& installation_;
    std::map<std::string, std::set<std::string>> ports_fed_by_;
    std::map<std::vector<Input>, Vertex*> measure_of_;
    std::vector<Vertex*> added_for_metrics_;
};

Plan::Plan(const Description& description, const Installation& installation)
    : seed_(description.seed), types_(catalogue(installation)) {
    Builder(*this, description, installation).build();
}

std::vector<const Vertex*> Plan::vertices_named(const std::string& name) const {
    if (const auto node = nodes_.find(name); node != nodes_.end()) return node->second.vertices;
    const auto one = std::ranges::find(vertices(), name, &Vertex::id);
    if (one != vertices().end()) return {&*one};
    std::vector<std::string> names(vertices().size());
    std::ranges::transform(vertices(), names.begin(), &Vertex::id);
    for (const auto& [node, expanded] : nodes_) names.push_back(node);
    throw unknown_name("node", name, names);
}

std::vector<const Vertex*> Plan::schedule(const std::vector<std::string>& only) const {
    std::vector<const Vertex*> targets;
    if (only.empty()) {
        for (const Vertex& vertex : vertices()) {
            if (!vertex.type->is_plugin(registry::Kind::report)) targets.push_back(&vertex);
        }
    }
    for (const std::string& name : only) {
        for (const Vertex* vertex : vertices_named(name)) {
            // A metric is computed in the pass of the vertex that it feeds.
            const bool is_metric = vertex->type->gives(PortType::metric);
            std::ranges::copy(is_metric ? dag_.consumers_of(*vertex) : std::vector{vertex},
                              std::back_inserter(targets));
        }
    }
    std::vector<const Vertex*> needed;
    for (const Vertex* vertex : dag_.order_for(targets)) {
        needed.push_back(vertex);
        if (vertex->type->gives(PortType::results))
            std::ranges::copy(dag_.consumers_of(*vertex), std::back_inserter(needed));
    }
    // Sources go first, so that a wrong path shows before any training.
    std::ranges::stable_partition(needed, &Vertex::is_source);
    return dag_.order_for(needed);
}

} // namespace rostrum::graph
