#include "conformance/conformance.hpp"
#include "engine/plugin_pages.hpp"
#include "engine/session.hpp"
#include "graph/catalogue.hpp"
#include "graph/schema.hpp"
#include "store/output.hpp"

#include <support/json_text.hpp>
#include <support/names.hpp>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

namespace rostrum {
namespace {

/// The plugin of that name, or else the members of that group.
std::vector<const registry::Manifest*> plugins_named(const std::string& name,
                                                     const registry::Registry& plugins) {
    const registry::Manifest* one = plugins.find(name);
    return one ? std::vector{one} : plugins.group(name);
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

} // namespace

Value Engine::plugins(const std::string& name) {
    engine::Session session(*state_);
    const registry::Registry& plugins = session.installation().plugins;
    std::vector<const registry::Manifest*> listed = plugins_named(name, plugins);
    for (const auto& plugin : plugins.all()) {
        if (name.empty() && plugin.role != "internal") listed.push_back(&plugin);
    }
    std::ranges::stable_sort(
        listed, {}, [](const auto* plugin) { return std::tie(plugin->kind, plugin->groups); });
    Value manifests = Value::list();
    for (const registry::Manifest* plugin : listed) manifests.push_back(to_value(*plugin));
    return manifests;
}

std::string Engine::describe(const std::string& name) {
    engine::Session session(*state_);
    return engine::plugin_help(session.installation(), name);
}

std::vector<fs::path> Engine::write_reference(const fs::path& out) {
    engine::Session session(*state_);
    store::Output output(out, "reference");
    for (const auto& [name, page] : engine::reference_pages(session.installation()))
        output.write(name, page);
    output.write("graph.schema.json", to_json(graph::graph_schema(session.installation())) + "\n");
    return output.publish();
}

void Engine::start_plugin(const std::string& kind, const fs::path& parent,
                          const std::string& name) {
    engine::Session session(*state_);
    const fs::path& prefix = state_->options.prefix;
    const fs::path templates = prefix / ROSTRUM_DATA_DIR / "templates";
    std::vector<std::string> kinds;
    for (const auto& entry : fs::directory_iterator(templates)) {
        if (entry.is_directory()) kinds.push_back(entry.path().filename());
    }
    std::ranges::sort(kinds);
    if (std::ranges::count(kinds, kind) == 0) throw unknown_name("kind", kind, kinds);
    check_new_name(name, session.installation());
    const fs::path folder = parent / name;
    if (fs::exists(folder)) throw Error(fmt::format("{} exists already", folder.string()));
    fs::create_directory(folder);
    // A kind's own CMakeLists.txt comes later, and so replaces the usual one.
    std::vector sources{templates / "CMakeLists.txt"};
    std::ranges::copy(fs::directory_iterator(templates / kind), std::back_inserter(sources));
    for (const fs::path& source : sources) {
        std::string text = read_file(source);
        boost::replace_all(text, "my_plugin", name);
        boost::replace_all(text, "MyPlugin", type_name_for(name));
        boost::replace_all(text, "@PREFIX@", prefix.string());
        write_file(folder / boost::replace_all_copy(source.filename().string(), "my_plugin", name),
                   text);
    }
}

std::vector<PluginCheck> Engine::verify(const VerifyRequest& request) {
    engine::Session session(*state_);
    const graph::Installation& installation = session.installation();
    std::vector<PluginCheck> checks;
    for (const std::string& name : request.names) {
        auto plugins = installation.plugins.group(name);
        if (plugins.empty() || installation.plugins.find(name))
            plugins.push_back(&installation.plugins.get(name));
        for (const registry::Manifest* plugin : plugins) {
            for (const auto& [check, failure] : conformance::verify(
                     *plugin, request.params, installation, request.allows_commands))
                checks.push_back({plugin->name, check, failure});
        }
    }
    return checks;
}

} // namespace rostrum
