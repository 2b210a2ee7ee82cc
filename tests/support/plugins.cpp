#include "support/plugins.hpp"

#include "support/places.hpp"

namespace rostrum::test {

const registry::Registry& builtins() {
    static const registry::Registry all({build_dir() / "lib/rostrum/plugins"});
    return all;
}

registry::Configured configured(const std::string& name, const Value& params,
                                const std::string& profile) {
    const registry::Manifest& manifest = builtins().get(name);
    return {&manifest, registry::check_params(manifest.params, params, {.profile = profile})};
}

std::vector<double> measure(const std::string& metric, Score score, const Value& params) {
    const registry::Metric handle(configured(metric, params));
    std::vector<double> values(handle.size());
    if (!handle.measure(score.view(), values)) values.clear();
    return values;
}

registry::PieceStream stream_of(std::vector<Score> scores, std::string name) {
    return {std::move(name),
            [all = std::make_shared<std::vector<Score>>(std::move(scores))](const auto& visit) {
                for (Score& score : *all) visit(score.view());
            }};
}

} // namespace rostrum::test
