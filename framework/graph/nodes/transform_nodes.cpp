#include "corpus/scores.hpp"
#include "graph/catalogue.hpp"

#include <registry/transform.hpp>
#include <rostrum/random.hpp>
#include <support/digest.hpp>
#include <support/json_text.hpp>
#include <support/names.hpp>

#include <fmt/format.h>

namespace rostrum::graph {
namespace {

registry::Transform transform_for(const Vertex& vertex) {
    const registry::Manifest* plugin = vertex.type->plugin;
    Value params = Value::object();
    for (const auto& spec : plugin->params) params[spec.name] = vertex.params[spec.name];
    return registry::Transform({plugin, params});
}

Artifacts apply_transform_plugin(const Job& job) {
    const registry::Transform plugin = transform_for(job.vertex);
    const registry::Manifest& about = plugin.manifest();
    const Value keyed = registry::map_paths(about.params, plugin.params(),
                                            [](const auto& spec, const std::string& path) {
                                                return spec.is_input ? digest_of_path(path) : path;
                                            });
    const auto stage = [plugin, seed = job.seed()](Score& score, const corpus::Emit& emit) {
        std::vector<Score> results = plugin.apply(score.view(), hash_bytes(score.name, seed));
        for (std::size_t index = 0; index < results.size(); ++index) {
            Score& result = results[index];
            with_context(plugin.manifest().name + " spoilt '" + score.name + "'",
                         [&] { corpus::check_score(result); });
            // The host names the results, since reports fetch a piece again by its name.
            result.name = score.name;
            if (result.origin.empty()) result.origin = score.origin;
            if (results.size() > 1) {
                result.name += fmt::format("#{}", index + 1);
                if (result.origin.empty()) result.origin = score.name;
            }
            emit(result);
        }
    };
    const std::string recipe =
        fmt::format("{} {} {} {}", about.name, about.library_digest, job.seed(), to_json(keyed));
    PieceSet pieces = job.input<PieceSet>("corpus");
    pieces.corpus = pieces.corpus.then(recipe, stage);
    if (pieces.whole) pieces.whole = pieces.whole->then(recipe, stage);
    return {{"corpus", pieces}};
}

} // namespace

std::vector<NodeType> transform_nodes(const Installation& installation) {
    std::vector<NodeType> types;
    for (const registry::Manifest& plugin : installation.plugins.all()) {
        if (plugin.kind != registry::Kind::transform) continue;
        NodeType& type = types.emplace_back(NodeType{plugin.name,
                                                     plugin.summary,
                                                     {{"corpus"}},
                                                     {{"corpus"}},
                                                     plugin.params,
                                                     apply_transform_plugin});
        type.plugin = &plugin;
        type.prepare = [](const Job& job) { transform_for(job.vertex); };
        if (std::ranges::count(type.params, "seed", &registry::ParamSpec::name) == 0)
            type.params.push_back(declare::seed());
    }
    return types;
}

} // namespace rostrum::graph
