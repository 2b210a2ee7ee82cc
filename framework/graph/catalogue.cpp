#include "graph/catalogue.hpp"

#include <fmt/ranges.h>

namespace rostrum::graph {

std::vector<NodeType> catalogue(const Installation& installation) {
    std::vector<NodeType> types = corpus_nodes();
    std::ranges::move(transform_nodes(installation), std::back_inserter(types));
    std::ranges::move(model_nodes(installation), std::back_inserter(types));
    std::ranges::move(result_nodes(installation), std::back_inserter(types));
    std::ranges::move(writer_nodes(installation), std::back_inserter(types));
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

} // namespace rostrum::graph
