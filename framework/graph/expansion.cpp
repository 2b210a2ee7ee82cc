#include "graph/expansion.hpp"

#include <support/json_text.hpp>
#include <support/names.hpp>

#include <fmt/ranges.h>

namespace rostrum::graph {
namespace {

template <class Item> std::vector<std::string> names_of(const std::vector<Item>& items) {
    std::vector<std::string> names(items.size());
    std::ranges::transform(items, names.begin(), &Item::name);
    return names;
}

std::string_view noun_for(PortType type) {
    constexpr std::array nouns{"a corpus", "a model", "results"};
    return nouns.at(static_cast<std::size_t>(type));
}

bool agree(const std::vector<Label>& a, const std::vector<Label>& b) {
    return std::ranges::none_of(a, [&](const Label& one) {
        return std::ranges::any_of(b, [&](const Label& other) {
            return one.node == other.node && one.key == other.key && one.value != other.value;
        });
    });
}

class Expansion {
public:
    Expansion(const Node& node, const NodeType& type, const Expanded& upstream,
              const Description& graph)
        : node_(node), type_(type), upstream_(upstream), graph_(graph),
          vertices_{{.node = node.name, .type = &type, .params = node.params}} {}

    std::vector<Vertex> run(const Installation& installation) {
        for (const auto& [port, references] : node_.inputs) {
            if (std::ranges::count(type_.inputs, port, &Port::name) == 0)
                throw unknown_name("input port", port, names_of(type_.inputs));
        }
        for (const bool gathers : {false, true}) {
            for (const Port& port : type_.inputs) {
                if (!port.is_optional && !node_.inputs.contains(port.name))
                    throw UsageError(fmt::format("its input '{}' is not connected", port.name));
                if (port.gathers == gathers && node_.inputs.contains(port.name))
                    gathers ? gather(port) : fan_out(port);
            }
        }
        for (const std::string& param : node_.sweep.keys()) sweep(param);
        if (type_.takes_sample_params) drop_params_of_other_generators();
        std::set<std::string> ids;
        std::vector<Vertex> checked;
        for (Vertex& vertex : vertices_) {
            vertex.id = id_of(vertex);
            if (!ids.insert(vertex.id).second) continue;
            check(vertex, installation);
            checked.push_back(std::move(vertex));
        }
        return checked;
    }

private:
    std::vector<Link> links_of(const std::string& reference, const Port& input) const {
        const auto [node, named_port] = split_reference(reference, graph_.names());
        const auto& sources = upstream_.at(node);
        const auto& outputs = sources.front()->type->outputs;
        if (outputs.empty())
            throw UsageError(fmt::format("input '{}': '{}' has no output", input.name, node));
        if (named_port.empty() && outputs.size() > 1) {
            throw UsageError(fmt::format("input '{}': name one output of '{}': {}.{}", input.name,
                                         node, node,
                                         fmt::join(names_of(outputs), ", " + node + ".")));
        }
        const auto output = named_port.empty()
                                ? outputs.begin()
                                : std::ranges::find(outputs, named_port, &Port::name);
        if (output == outputs.end())
            throw unknown_name(fmt::format("output port of '{}'", node), named_port,
                               names_of(outputs));
        if (output->type != input.type) {
            throw UsageError(fmt::format("input '{}' takes {}, but '{}' gives {}", input.name,
                                         noun_for(input.type), reference, noun_for(output->type)));
        }
        std::vector<Link> links;
        links.reserve(sources.size());
        for (const Vertex* source : sources) links.push_back({source, output->name});
        return links;
    }

    static Vertex& grow(std::vector<Vertex>& vertices, const Vertex& from) {
        if (vertices.size() == max_vertices)
            throw UsageError(
                fmt::format("its lists and sweeps make more than {} vertices", max_vertices));
        return vertices.emplace_back(from);
    }

    void fan_out(const Port& port) {
        const auto& references = node_.inputs.at(port.name);
        std::vector<Vertex> next;
        for (const Vertex& partial : vertices_) {
            for (const std::string& reference : references) {
                for (const Link& link : links_of(reference, port)) {
                    if (!agree(partial.labels, link.vertex->labels)) continue;
                    Vertex& vertex = grow(next, partial);
                    vertex.inputs[port.name] = {link};
                    if (port.type == PortType::model) vertex.generator = link.vertex->generator;
                    std::ranges::copy_if(link.vertex->labels, std::back_inserter(vertex.labels),
                                         [&](const Label& label) {
                                             return std::ranges::count(partial.labels, label) == 0;
                                         });
                    if (references.size() > 1)
                        vertex.labels.push_back({node_.name, port.name, reference, true});
                }
            }
        }
        vertices_ = std::move(next);
    }

    void gather(const Port& port) {
        for (const std::string& reference : node_.inputs.at(port.name)) {
            const std::vector<Link> links = links_of(reference, port);
            for (Vertex& vertex : vertices_) {
                std::ranges::copy_if(
                    links, std::back_inserter(vertex.inputs[port.name]),
                    [&](const Link& link) { return agree(vertex.labels, link.vertex->labels); });
            }
        }
    }

    void sweep(const std::string& param) {
        std::vector<Vertex> next;
        for (const Vertex& partial : vertices_) {
            for (const Value& value : node_.sweep[param].items()) {
                Vertex& vertex = grow(next, partial);
                vertex.params[param] = value;
                vertex.labels.push_back({node_.name, param, value});
            }
        }
        vertices_ = std::move(next);
    }

    /// One `sample` node can serve unlike generators: each gets the parameters that it knows, and
    /// is not swept over the others.
    void drop_params_of_other_generators() {
        std::set<std::string> known_to_some;
        for (const Vertex& vertex : vertices_) {
            for (const auto& spec : vertex.generator->sample_params)
                known_to_some.insert(spec.name);
        }
        for (Vertex& vertex : vertices_) {
            const auto is_foreign = [&](const std::string& name) {
                return known_to_some.contains(name) &&
                       std::ranges::count(vertex.generator->sample_params, name,
                                          &registry::ParamSpec::name) == 0;
            };
            Value kept;
            for (const std::string& name : vertex.params.keys()) {
                if (!is_foreign(name)) kept[name] = std::as_const(vertex.params)[name];
            }
            vertex.params = kept;
            std::erase_if(vertex.labels, [&](const Label& label) {
                return label.node == node_.name && is_foreign(label.key);
            });
        }
    }

    std::string id_of(const Vertex& vertex) const {
        std::vector<std::string> choices;
        for (const Label& label : vertex.labels) {
            if (label.is_from_list || label.node != node_.name || node_.sweep[label.key].size() > 1)
                choices.push_back(label.key + "=" + to_text(label.value));
        }
        return choices.empty() ? node_.name
                               : fmt::format("{}[{}]", node_.name, fmt::join(choices, ","));
    }

    void check(Vertex& vertex, const Installation& installation) const {
        registry::ParamSpecs specs = type_.params;
        if (type_.takes_sample_params)
            std::ranges::copy(vertex.generator->sample_params, std::back_inserter(specs));
        const Value typed =
            node_.overridden.empty() ? Value() : registry::check_params(specs, vertex.params);
        vertex.params = registry::check_params(specs, vertex.params, {.folder = graph_.folder});
        for (const std::string& name : node_.overridden) {
            if (typed.contains(name)) vertex.params[name] = typed[name];
        }
        if (type_.check) type_.check(vertex, installation, graph_.folder);
    }

    const Node& node_;
    const NodeType& type_;
    const Expanded& upstream_;
    const Description& graph_;
    std::vector<Vertex> vertices_;
};

} // namespace

std::pair<std::string, std::string> split_reference(const std::string& reference,
                                                    const std::vector<std::string>& nodes) {
    if (std::ranges::count(nodes, reference) > 0) return {reference, ""};
    const std::size_t dot = reference.rfind('.');
    const std::string node = reference.substr(0, dot);
    if (std::ranges::count(nodes, node) == 0) throw unknown_name("node", node, nodes);
    return {node, reference.substr(dot + 1)};
}

std::vector<Vertex> expand(const Node& node, const NodeType& type, const Expanded& upstream,
                           const Description& graph, const Installation& installation) {
    return Expansion(node, type, upstream, graph).run(installation);
}

} // namespace rostrum::graph
