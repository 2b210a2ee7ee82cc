#include "evaluate/method.hpp"

#include "stats/inference.hpp"

#include <results/wording.hpp>
#include <support/digest.hpp>
#include <support/json_text.hpp>

#include <fmt/format.h>

namespace rostrum::evaluate {
namespace {

constexpr std::size_t signature_digits = 8;

results::MetricDescription
describe_metric(const std::string& label, const registry::Manifest& manifest, const Value& params) {
    return {.name = label,
            .metric = manifest.name,
            .version = manifest.version,
            .summary = manifest.summary,
            .unit = manifest.unit,
            .groups = manifest.groups,
            .params = published_params(manifest.params, params)};
}

results::FeatureDescription describe_feature(const Feature& feature) {
    const registry::Metric& metric = feature.metric;
    results::FeatureDescription described{
        describe_metric(feature.label, metric.manifest(), metric.params())};
    for (const auto* labels : {&metric.rows(), &metric.columns()}) {
        if (labels->empty()) continue;
        described.shape.push_back(labels->size());
        described.axes.push_back(*labels);
    }
    return described;
}

std::string signature_of(const results::Results& described, const std::string& metric_names) {
    const results::Settings& settings = described.settings;
    std::string recipe = to_json(to_value(settings));
    const auto add = [&](const results::MetricDescription& metric) {
        recipe += to_json(Value::list({metric.metric, metric.version, metric.params}));
    };
    std::ranges::for_each(described.features, add);
    std::ranges::for_each(described.set_metrics, add);
    return fmt::format("rostrum {}|{}|{}tracks:{}|seed:{}|{}", described.version, metric_names,
                       settings.method == "default" ? "" : "method:" + settings.method + "|",
                       settings.tracks, settings.seed, digest(recipe).substr(0, signature_digits));
}

} // namespace

results::Results describe_method(const Evaluation& evaluation, const Features& features) {
    results::Results described;
    described.version = ROSTRUM_VERSION;
    described.settings = {.seed = evaluation.seed,
                          .tracks = evaluation.tracks,
                          .method = evaluation.method,
                          .pair_limit = evaluation.pair_limit,
                          .confidence = stats::confidence};
    for (const Feature& feature : features.all())
        described.features.push_back(describe_feature(feature));
    for (const auto& [label, plugin] : evaluation.set_metrics)
        described.set_metrics.push_back(describe_metric(label, *plugin.manifest, plugin.params));
    described.signature = signature_of(described, evaluation.metric_names);
    return described;
}

std::vector<std::string> blind_spots(const Evaluation& evaluation) {
    std::set<std::string> measured;
    bool all_declare = true;
    for (const LabelledMetric& metric : evaluation.metrics) {
        const auto& aspects = metric.plugin.manifest->aspects;
        measured.insert(aspects.begin(), aspects.end());
        all_declare &= !aspects.empty();
    }
    return results::wording::blind_spots(measured, all_declare, !evaluation.training_sets.empty());
}

} // namespace rostrum::evaluate
