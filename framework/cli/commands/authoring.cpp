#include "cli/command.hpp"
#include "cli/plugin_pages.hpp"
#include "cli/table.hpp"
#include "conformance/conformance.hpp"
#include "graph/catalogue.hpp"
#include "graph/schema.hpp"
#include "store/output.hpp"

#include <support/json_text.hpp>
#include <support/names.hpp>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/ranges.h>

namespace rostrum::cli {
namespace {

int list_plugins(const Call& call) {
    const registry::Registry& plugins = call.installation().plugins;
    const std::string name = call.one("NAME");
    const registry::Manifest* one = plugins.find(name);
    std::vector<const registry::Manifest*> listed = one ? std::vector{one} : plugins.group(name);
    if (!name.empty() && (listed.empty() || (one && call.format == Format::table))) {
        fmt::print("{}", plugin_help(call.installation(), name));
        return 0;
    }
    for (const auto& plugin : plugins.all()) {
        if (name.empty() && plugin.role != "internal") listed.push_back(&plugin);
    }
    std::ranges::stable_sort(
        listed, {}, [](const auto* plugin) { return std::tie(plugin->kind, plugin->groups); });
    Value manifests = Value::list();
    Table table{{"name", "kind", "version", "groups", "summary"}};
    for (const registry::Manifest* plugin : listed) {
        manifests.push_back(to_value(*plugin));
        table.rows.push_back({plugin->name, name_of(plugin->kind), plugin->version,
                              fmt::to_string(fmt::join(plugin->groups, ",")), plugin->summary});
    }
    call.format == Format::json ? print_json(one ? manifests.items()[0] : manifests)
                                : table.print(call.format);
    return 0;
}

void check_new_name(const std::string& name, const graph::Installation& installation) {
    const bool is_plain =
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
    if (!is_plain || name.empty() || std::isalpha(name[0]) == 0) {
        throw UsageError("a plugin's name is lower-case letters, digits and underscores, and "
                         "starts with a letter");
    }
    constexpr std::array kept_by_cmake{"all", "clean", "help", "install", "package", "test"};
    if (std::ranges::count(graph::catalogue(installation), name, &graph::NodeType::name) > 0 ||
        !installation.plugins.group(name).empty() || std::ranges::count(kept_by_cmake, name) > 0) {
        throw UsageError(fmt::format("the name '{}' is taken", name));
    }
    if (fs::exists(name)) throw Error(fmt::format("{} exists already", name));
}

std::string type_name_for(const std::string& name) {
    std::string type;
    for (std::size_t i = 0; i < name.size(); ++i) {
        if (name[i] != '_')
            type +=
                i == 0 || name[i - 1] == '_' ? static_cast<char>(std::toupper(name[i])) : name[i];
    }
    return type;
}

int new_plugin(const Call& call) {
    const std::vector<std::string> kinds{"metric", "set-metric", "generator", "report"};
    const std::string kind = call.one("KIND");
    const std::string name = call.one("NAME");
    if (std::ranges::count(kinds, kind) == 0) throw unknown_name("kind", kind, kinds);
    check_new_name(name, call.installation());
    const fs::path templates = install_prefix() / ROSTRUM_DATA_DIR / "templates";
    fs::create_directory(name);
    for (const fs::path& source : {templates / "CMakeLists.txt", templates / kind / "my_plugin.cpp",
                                   templates / kind / "my_plugin_test.cpp"}) {
        std::string text = read_file(source);
        boost::replace_all(text, "my_plugin", name);
        boost::replace_all(text, "MyPlugin", type_name_for(name));
        boost::replace_all(text, "@PREFIX@", install_prefix().string());
        write_file(fs::path(name) /
                       boost::replace_all_copy(source.filename().string(), "my_plugin", name),
                   text);
    }
    fmt::println("Wrote {0}/. Edit {0}/{0}.cpp, then:\n\n  cmake -S {0} -B {0}/build && cmake "
                 "--build {0}/build\n"
                 "  ctest --test-dir {0}/build\n  rostrum plugins {0} --plugin-path {0}/build",
                 name);
    return 0;
}

int verify_plugins(const Call& call) {
    Value params = Value::object();
    for (const std::string& assignment : call.all("--set")) {
        const auto [name, value] = graph::parse_assignment(assignment);
        params[name] = value;
    }
    Table table{{"plugin", "check", "result"}};
    bool passed = true;
    for (const std::string& name : call.all("NAME")) {
        auto plugins = call.installation().plugins.group(name);
        if (plugins.empty() || call.installation().plugins.find(name))
            plugins.push_back(&call.installation().plugins.get(name));
        for (const registry::Manifest* plugin : plugins) {
            for (const auto& [check, failure] : conformance::verify(
                     *plugin, params, call.installation(), call.has(allow_commands_option.name))) {
                table.rows.push_back(
                    {plugin->name, check, failure.empty() ? "ok" : "FAILED: " + failure});
                passed = passed && failure.empty();
            }
        }
    }
    table.print(call.format);
    return passed ? 0 : 1;
}

int write_reference(const Call& call) {
    store::Output output(call.one("--out"), "reference");
    for (const auto& [name, page] : reference_pages(call.installation())) output.write(name, page);
    output.write("graph.schema.json", to_json(graph::graph_schema(call.installation())) + "\n");
    for (const fs::path& file : output.publish()) fmt::println("Wrote {}", file.string());
    return 0;
}

} // namespace

Commands authoring_commands() {
    return {{"plugins",
             "List the plugins, or describe one.",
             {{"NAME", "A plugin, a group or a node."}},
             list_plugins},
            {"new",
             "Start a plugin of your own.",
             {{"KIND", "metric, set-metric, generator or report.", Option::one, true},
              {"NAME", "Of the plugin and its folder.", Option::one, true}},
             new_plugin},
            {"verify",
             "Check that a plugin copes with odd pieces and repeats its answers.",
             {{"NAME", "Plugins or groups.", Option::many, true},
              {"--set", "A parameter: PARAM=VALUE.", Option::many},
              allow_commands_option},
             verify_plugins},
            {"reference",
             "Write reference pages and the graph's JSON Schema for the plugins found.",
             {{"--out", "The folder for them.", Option::one, true}},
             write_reference}};
}

} // namespace rostrum::cli
