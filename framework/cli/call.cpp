#include "cli/command.hpp"
#include "graph/services.hpp"

#include <support/json_text.hpp>
#include <support/names.hpp>

#include <fmt/format.h>

#include <sstream>

namespace rostrum::cli {
namespace {

std::string option_name(const registry::ParamSpec& spec) {
    std::string name = "--" + spec.name;
    std::ranges::replace(name, '_', '-');
    return name;
}

/// A folder's or file's name, or a glob's last part, with its folder if it starts with a star.
std::string name_for(const std::string& path) {
    const fs::path whole = fs::absolute(path).lexically_normal();
    const fs::path folder = whole.parent_path().filename();
    if (!whole.has_filename()) return folder;
    return whole.filename().string().starts_with('*') ? folder / whole.filename()
                                                      : whole.filename();
}

} // namespace

const std::vector<std::string>& Call::all(const std::string& option) const {
    static const std::vector<std::string> none;
    const auto found = arguments.find(option);
    return found == arguments.end() ? none : found->second;
}

std::string Call::one(const std::string& option, const std::string& fallback) const {
    return has(option) ? all(option).back() : fallback;
}

fs::path install_prefix() {
    return fs::canonical("/proc/self/exe").parent_path().parent_path();
}

const graph::Installation& Call::installation() const {
    if (installation_) return *installation_;
    const fs::path prefix = install_prefix();
    std::vector<fs::path> places{prefix / ROSTRUM_PLUGIN_DIR};
    places.insert(places.end(), plugin_path.begin(), plugin_path.end());
    std::istringstream variable(
        std::getenv("ROSTRUM_PLUGIN_PATH") ? std::getenv("ROSTRUM_PLUGIN_PATH") : "");
    for (std::string place; std::getline(variable, place, ':');) {
        // An empty entry would mean the working folder.
        if (!place.empty()) places.emplace_back(place);
    }
    return installation_.emplace(registry::Registry(places, graph::services_for("plugins")),
                                 read_json(prefix / ROSTRUM_DATA_DIR / "defaults.json"));
}

graph::Outcome Call::run(const graph::Plan& plan, const fs::path& out) const {
    store::Cache cache(store::default_cache_folder());
    return graph::execute(
        plan, cache,
        {out, all("--only"), !has(no_cache_option.name), has(allow_commands_option.name)});
}

std::string add_corpus(graph::Description& graph, const std::string& argument) {
    const std::size_t equals = argument.find('=');
    const bool is_labelled = equals != std::string::npos && equals > 0 &&
                             argument.find('/') > equals && !fs::exists(argument);
    const std::string path = is_labelled ? argument.substr(equals + 1) : argument;
    if (path.empty()) throw UsageError("a corpus path is empty");
    const std::string wanted = is_labelled ? argument.substr(0, equals) : name_for(path);
    const auto is_taken = [&](const std::string& name) {
        return std::ranges::count(graph.nodes, name, &graph::Node::name) > 0;
    };
    std::string name = wanted;
    // Several models often keep their samples in folders of one name.
    if (is_taken(name) && !is_labelled) name = name_for(fs::absolute(path) / "..") + "/" + wanted;
    for (int copy = 2; is_taken(name); ++copy) name = fmt::format("{} ({})", wanted, copy);
    graph.nodes.push_back(
        {.name = name, .use = "corpus", .params = Value::object({{"path", path}})});
    return name;
}

std::vector<Option> options_for(const registry::ParamSpecs& specs) {
    std::vector<Option> options;
    for (const auto& spec : specs)
        options.push_back(
            {option_name(spec), spec.help, spec.is_list ? Option::many : Option::one});
    return options;
}

Value params_given(const registry::ParamSpecs& specs, const Call& call) {
    Value params = Value::object();
    for (const auto& spec : specs) {
        for (const std::string& text : call.all(option_name(spec))) {
            if (!spec.is_list) {
                params[spec.name] = spec.type == Value::Type::text
                                        ? text
                                        : graph::parse_assignment("=" + text).second;
                continue;
            }
            for (const std::string& item :
                 spec.choices.empty() ? std::vector{text} : split_commas(text))
                params[spec.name].push_back(item);
        }
    }
    return params;
}

} // namespace rostrum::cli
