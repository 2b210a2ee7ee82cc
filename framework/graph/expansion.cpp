#include "graph/expansion.hpp"

#include "corpus/fields.hpp"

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
    constexpr std::array nouns{"a corpus", "a model", "a metric", "results"};
    return nouns.at(static_cast<std::size_t>(type));
}

/// The outputs that one reference stands for, indexed so that pairing does not try every pair.
class Sources {
public:
    Sources(const std::vector<const Vertex*>& vertices, std::string port)
        : vertices_(vertices), port_(std::move(port)) {
        for (std::size_t at = 0; at < vertices.size(); ++at) {
            Choices choices;
            for (const Label& label : vertices[at]->labels) choices.push_back(choice_of(label));
            by_choices_[choices].push_back(at);
        }
    }

    /// Those that made no choice differently from `labels`, in order.
    std::vector<Link> agreeing_with(const std::vector<Label>& labels) {
        std::vector<std::size_t> found;
        for (const auto& [choices, members] : by_choices_) {
            Choices shared;
            for (const Label& label : labels) {
                if (std::ranges::count(choices, choice_of(label)) > 0)
                    shared.push_back(choice_of(label));
            }
            const auto [index, is_new] = by_values_.try_emplace({choices, shared});
            if (is_new) {
                for (const std::size_t at : members)
                    index->second[values_of(vertices_[at]->labels, shared)].push_back(at);
            }
            std::ranges::copy(index->second[values_of(labels, shared)], std::back_inserter(found));
        }
        std::ranges::sort(found);
        std::vector<Link> links;
        links.reserve(found.size());
        for (const std::size_t at : found) links.push_back({vertices_[at], port_});
        return links;
    }

private:
    /// A list or sweep is known by its node and key.
    using Choice = std::pair<std::string, std::string>;
    using Choices = std::vector<Choice>;

    static Choice choice_of(const Label& label) { return {label.node, label.key}; }

    static std::string values_of(const std::vector<Label>& labels, const Choices& choices) {
        std::string values;
        for (const Choice& choice : choices)
            values += to_json(std::ranges::find(labels, choice, choice_of)->value) + '\n';
        return values;
    }

    const std::vector<const Vertex*>& vertices_;
    std::string port_;
    std::map<Choices, std::vector<std::size_t>> by_choices_;
    std::map<std::pair<Choices, Choices>, std::map<std::string, std::vector<std::size_t>>>
        by_values_;
};

class Expansion {
public:
    Expansion(const Node& node, const NodeType& type, const ExpandedNodes& nodes)
        : node_(node), type_(type), nodes_(nodes),
          made_{{{.node = node.name, .type = &type, .params = node.params, .pieces = node.pieces},
                 {}}} {}

    std::vector<NewVertex> run(const fs::path& folder) {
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
        std::vector<NewVertex> checked;
        for (NewVertex& made : made_) {
            made.vertex.id = id_of(made.vertex);
            if (!ids.insert(made.vertex.id).second) continue;
            check_params(made.vertex, folder);
            std::ranges::stable_sort(made.inputs, {}, &Input::port);
            add_with_fields(made, checked);
        }
        if (checked.empty()) throw UsageError("its inputs come from different values of one sweep");
        return checked;
    }

private:
    Sources sources_of(const std::string& reference, const Port& input) const {
        const auto [node, named_port] = split_reference(reference, nodes_);
        const ExpandedNode& expanded = nodes_.at(node);
        const auto& sources = input.type == PortType::results && !expanded.results.empty()
                                  ? expanded.results
                                  : expanded.vertices;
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
        return {sources, output->name};
    }

    static NewVertex& grow(std::vector<NewVertex>& made, const NewVertex& from) {
        if (made.size() == max_vertices)
            throw UsageError(
                fmt::format("its lists and sweeps make more than {} vertices", max_vertices));
        return made.emplace_back(from);
    }

    void fan_out(const Port& port) {
        const auto& references = node_.inputs.at(port.name);
        std::vector<Sources> sources;
        sources.reserve(references.size());
        for (const std::string& reference : references)
            sources.push_back(sources_of(reference, port));
        std::vector<NewVertex> next;
        for (const NewVertex& partial : made_) {
            const std::vector<Label>& chosen = partial.vertex.labels;
            for (std::size_t listed = 0; listed < references.size(); ++listed) {
                for (const Link& link : sources[listed].agreeing_with(chosen)) {
                    auto& [vertex, inputs] = grow(next, partial);
                    inputs.push_back({port.name, link});
                    if (port.type == PortType::model) vertex.generator = link.vertex->generator;
                    std::ranges::copy_if(
                        link.vertex->labels, std::back_inserter(vertex.labels),
                        [&](const Label& label) { return std::ranges::count(chosen, label) == 0; });
                    if (references.size() > 1)
                        vertex.labels.push_back({node_.name, port.name, references[listed], true});
                }
            }
        }
        made_ = std::move(next);
    }

    void gather(const Port& port) {
        for (const std::string& reference : node_.inputs.at(port.name)) {
            Sources sources = sources_of(reference, port);
            for (auto& [vertex, inputs] : made_) {
                for (const Link& link : sources.agreeing_with(vertex.labels))
                    inputs.push_back({port.name, link});
            }
        }
    }

    void sweep(const std::string& param) {
        std::vector<NewVertex> next;
        for (const NewVertex& partial : made_) {
            for (const Value& value : node_.sweep[param].items()) {
                Vertex& vertex = grow(next, partial).vertex;
                vertex.params[param] = value;
                vertex.labels.push_back({node_.name, param, value});
            }
        }
        made_ = std::move(next);
    }

    /// A corpus whose path has fields becomes a vertex for each match. Fields belong to no node, so
    /// those of one name are paired wherever they stand.
    void add_with_fields(const NewVertex& made, std::vector<NewVertex>& checked) const {
        const Value& pattern = made.vertex.params["path"];
        const auto matches = type_.name == "corpus" && pattern.is_text()
                                 ? corpus::match_fields(pattern.text())
                                 : std::vector<corpus::FieldMatch>();
        if (matches.empty()) checked.push_back(made);
        for (const auto& [path, labels] : matches) {
            Vertex& vertex = grow(checked, made).vertex;
            vertex.params["path"] = path.string();
            for (const std::string& field : labels.keys())
                vertex.labels.push_back({"", field, labels[field]});
            vertex.id = id_of(vertex);
        }
    }

    /// One `sample` node can serve unlike generators: each gets the parameters that it knows, and
    /// is not swept over the others.
    void drop_params_of_other_generators() {
        std::set<std::string> known_to_some;
        for (const NewVertex& made : made_) {
            for (const auto& spec : made.vertex.generator->sample_params)
                known_to_some.insert(spec.name);
        }
        for (NewVertex& made : made_) {
            Vertex& vertex = made.vertex;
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

    void check_params(Vertex& vertex, const fs::path& folder) const {
        const registry::ParamSpecs specs = vertex.param_specs();
        const Value typed =
            node_.overridden.empty() ? Value() : registry::check_params(specs, vertex.params);
        vertex.given_params = vertex.params.keys();
        vertex.params = registry::check_params(specs, vertex.params, {.folder = folder});
        for (const std::string& name : node_.overridden) {
            if (typed.contains(name)) vertex.params[name] = typed[name];
        }
    }

    const Node& node_;
    const NodeType& type_;
    const ExpandedNodes& nodes_;
    std::vector<NewVertex> made_;
};

} // namespace

std::pair<std::string, std::string> split_reference(const std::string& reference,
                                                    const ExpandedNodes& nodes) {
    if (nodes.contains(reference)) return {reference, ""};
    const std::size_t dot = reference.rfind('.');
    const std::string node = reference.substr(0, dot);
    if (nodes.contains(node)) return {node, reference.substr(dot + 1)};
    std::vector<std::string> names(nodes.size());
    for (const auto& [name, expanded] : nodes) names[expanded.position] = name;
    throw unknown_name("node", node, names);
}

std::vector<NewVertex> expand(const Node& node, const NodeType& type, const ExpandedNodes& nodes,
                              const fs::path& folder) {
    return Expansion(node, type, nodes).run(folder);
}

} // namespace rostrum::graph
