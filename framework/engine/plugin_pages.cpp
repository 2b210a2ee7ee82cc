#include "engine/plugin_pages.hpp"

#include "graph/absent.hpp"
#include "graph/catalogue.hpp"

#include <support/json_text.hpp>
#include <support/names.hpp>

#include <fmt/ranges.h>

namespace rostrum::engine {
namespace {

using graph::NodeType;

/// Markdown that also reads well as plain text.
std::string param_list(const char* title, const registry::ParamSpecs& specs) {
    std::string text = specs.empty() ? "" : fmt::format("\n{}:\n\n", title);
    for (const auto& spec : specs) {
        text += fmt::format("- `{}` ({}", spec.name, spec.expectation());
        if (!spec.fallback.is_null()) text += fmt::format("; default `{}`", to_json(spec.fallback));
        for (const std::string& profile : spec.presets.keys())
            text += fmt::format("; under profile {} `{}`", profile, to_json(spec.presets[profile]));
        text += fmt::format("): {}\n", spec.help);
    }
    return text;
}

std::string port_list(const std::vector<graph::Port>& ports) {
    std::vector<std::string> names;
    names.reserve(ports.size());
    for (const auto& port : ports)
        names.push_back(fmt::format("`{}`{}", port.name, port.is_optional ? " (optional)" : ""));
    return names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "));
}

std::string describe(const NodeType& type) {
    std::string text = fmt::format("## {}\n\n{}\n\n", type.name, type.summary);
    const registry::Manifest* plugin = type.plugin;
    if (plugin) {
        if (!plugin->details.empty()) text += plugin->details + "\n\n";
        text += fmt::format("Version {}. ", plugin->version);
        if (!plugin->scope.empty()) text += fmt::format("Scope: {}. ", plugin->scope);
        if (!plugin->unit.empty()) text += fmt::format("Unit: {}. ", plugin->unit);
        if (!plugin->groups.empty())
            text += fmt::format("Groups: {}. ", fmt::join(plugin->groups, ", "));
    }
    text +=
        fmt::format("Inputs: {}. Outputs: {}.\n", port_list(type.inputs), port_list(type.outputs));
    text += param_list("Parameters", type.params);
    if (!plugin || plugin->kind != registry::Kind::generator) return text;
    if (plugin->scores) text += "\nIts models give a likelihood.\n";
    text += param_list("Sampling parameters", plugin->sample_params) + "\nOperations:\n\n";
    for (const auto& [name, help, inputs] : plugin->operations) {
        text += fmt::format(
            "- `{}`{}: {}\n", name,
            inputs.empty() ? "" : fmt::format(" (takes {})", fmt::join(inputs, ", ")), help);
    }
    return text;
}

} // namespace

std::string plugin_help(const graph::Installation& installation, const std::string& name) {
    std::vector<std::string> names = installation.plugins.group_names();
    for (const NodeType& type : graph::catalogue(installation)) {
        if (type.name == name) return describe(type);
        names.push_back(type.name);
    }
    if (const auto* internal = installation.plugins.find(name)) return internal->summary + "\n";
    graph::refuse_if_absent(installation, name);
    throw unknown_name("plugin", name, names);
}

std::map<std::string, std::string> reference_pages(const graph::Installation& installation) {
    constexpr std::array titles{"Metrics", "Set metrics", "Generators",
                                "Reports", "Transforms",  "Pair metrics"};
    std::map<std::string, std::string> pages;
    for (const NodeType& type : graph::catalogue(installation)) {
        const std::string kind(type.plugin ? name_of(type.plugin->kind) : "node");
        std::string& page = pages[kind + "s.md"];
        if (page.empty()) {
            page = fmt::format("# {}\n\nGenerated from the declarations by `rostrum reference`.\n",
                               type.plugin ? titles.at(static_cast<std::size_t>(type.plugin->kind))
                                           : "Nodes");
        }
        page += "\n" + describe(type);
    }
    return pages;
}

} // namespace rostrum::engine
