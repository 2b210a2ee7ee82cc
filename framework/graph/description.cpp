#include "graph/description.hpp"

#include "graph/resources.hpp"

#include <support/json_text.hpp>
#include <support/names.hpp>

#include <fmt/ranges.h>

#include <algorithm>

namespace rostrum::graph {
namespace {

const Value& optional_object(const Value& parent, const char* key) {
    if (parent.contains(key) && !parent[key].is_object())
        throw UsageError(fmt::format("'{}' must be an object", key));
    return parent[key];
}

Value resources_of(const Value& parent) {
    const Value& written = optional_object(parent, "resources");
    return with_context("its resources", [&] { return parse_resources(written); });
}

Node parse_node(const std::string& name, const Value& written) {
    expect_keys(written, {"use", "in", "params", "sweep", "resources"});
    if (!written["use"].is_text()) throw UsageError("'use' must name a plugin or a kind of node");
    Node node{name,
              written["use"].text(),
              {},
              optional_object(written, "params"),
              optional_object(written, "sweep")};
    node.resources = resources_of(written);
    const Value& inputs = optional_object(written, "in");
    for (const std::string& port : inputs.keys()) {
        const Value sources = inputs[port].is_list() ? inputs[port] : Value::list({inputs[port]});
        if (sources.size() == 0 || !std::ranges::all_of(sources.items(), &Value::is_text)) {
            throw UsageError(
                fmt::format("the input '{}' must be a node's name or a list of them", port));
        }
        node.inputs[port] = texts_of(sources);
    }
    for (const std::string& param : node.sweep.keys()) {
        const Value& values = std::as_const(node.sweep)[param];
        if (!values.is_list() || values.size() == 0)
            throw UsageError(fmt::format("the sweep of '{}' must be a list of values", param));
        if (node.params.contains(param))
            throw UsageError(fmt::format("'{}' is both in 'params' and in 'sweep'", param));
    }
    return node;
}

Description parse_description(const Value& written) {
    expect_keys(written, {"format", "seed", "resources", "nodes", "$schema"});
    if (written.contains("format") && written["format"] != graph_format) {
        throw UsageError(fmt::format("its format is {}, and this release reads {}",
                                     to_json(written["format"]), graph_format));
    }
    Description graph{.resources = resources_of(written)};
    if (const Value* seed = written.find("seed")) {
        if (!seed->is_number() || *seed != seed->integer() || seed->integer() < 0)
            throw UsageError("'seed' must be an integer from 0");
        graph.seed = static_cast<std::uint64_t>(seed->integer());
    }
    const Value& nodes = optional_object(written, "nodes");
    if (nodes.size() == 0) throw UsageError("it has no 'nodes'");
    for (std::size_t at = 0; at < nodes.size(); ++at) {
        const std::string& name = nodes.keys()[at];
        graph.nodes.push_back(with_context(fmt::format("node '{}'", name),
                                           [&] { return parse_node(name, nodes.items()[at]); }));
    }
    return graph;
}

} // namespace

void expect_keys(const Value& value, const std::vector<std::string>& keys) {
    if (!value.is_object())
        throw UsageError(fmt::format("expected an object with the keys {}", fmt::join(keys, ", ")));
    for (const std::string& key : value.keys()) {
        if (std::ranges::count(keys, key) == 0) throw unknown_name("key", key, keys);
    }
}

void Node::set(std::string_view assignment) {
    const auto [param, value] = parse_assignment(assignment);
    overridden.insert(param);
    if (sweep.contains(param)) {
        sweep[param] = value.is_list() && value.size() > 0 ? value : Value::list({value});
    } else {
        params[param] = value;
    }
}

void Description::set(std::string_view assignment) {
    const std::size_t dot = assignment.substr(0, assignment.find('=')).rfind('.');
    if (dot == std::string_view::npos)
        throw UsageError(fmt::format("--set {}: expected NODE.PARAM=VALUE", assignment));
    const auto node = std::ranges::find(nodes, assignment.substr(0, dot), &Node::name);
    if (node == nodes.end()) throw unknown_name("node", assignment.substr(0, dot), names());
    node->set(assignment.substr(dot + 1));
}

std::vector<std::string> Description::names() const {
    std::vector<std::string> all(nodes.size());
    std::ranges::transform(nodes, all.begin(), &Node::name);
    return all;
}

Description read_description(const fs::path& file) {
    try {
        const Value written = read_json(file, max_graph_bytes);
        Description graph = with_context(file, [&] { return parse_description(written); });
        graph.folder = fs::absolute(file).parent_path();
        return graph;
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
}

} // namespace rostrum::graph
