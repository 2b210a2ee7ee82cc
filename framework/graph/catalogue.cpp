#include "graph/catalogue.hpp"

#include <fmt/ranges.h>

namespace rostrum::graph {

std::vector<NodeType> catalogue(const Installation& installation) {
    std::vector<NodeType> types = corpus_nodes();
    std::ranges::move(model_nodes(installation), std::back_inserter(types));
    std::ranges::move(result_nodes(installation), std::back_inserter(types));
    for (const NodeType& type : types) {
        const registry::Manifest* namesake = installation.plugins.find(type.name);
        if (namesake && !type.plugin) {
            throw UsageError(fmt::format("the plugin '{}' in {} has the name of a built-in node",
                                         type.name, namesake->library.string()));
        }
    }
    return types;
}

void declare::one_of(const Vertex& vertex, const std::vector<std::string>& names) {
    if (std::ranges::count_if(
            names, [&](const auto& name) { return !vertex.params[name].is_null(); }) == 1)
        return;
    throw UsageError(fmt::format("it needs {} '{}'",
                                 names.size() == 1 ? "the parameter" : "just one of",
                                 fmt::join(names, "' and '")));
}

fs::path Job::target_folder() const {
    const fs::path own = param("path").is_null() ? settings.out / file_name_for(vertex.node)
                                                 : fs::path(param("path").text());
    return vertex.id == vertex.node ? own
                                    : own / file_name_for(vertex.id.substr(vertex.node.size() + 1));
}

std::string file_name_for(std::string_view text) {
    std::string name(text.substr(0, 200));
    const auto is_unsafe = [](unsigned char letter) {
        return letter < 128 && std::isalnum(letter) == 0 &&
               std::string_view("._=").find(static_cast<char>(letter)) == std::string_view::npos;
    };
    std::ranges::replace_if(name, is_unsafe, '-');
    name.erase(name.find_last_not_of('-') + 1);
    return name.empty() || name[0] == '.' ? "_" + name : name;
}

} // namespace rostrum::graph
