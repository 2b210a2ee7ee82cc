#include "evaluate/method.hpp"

#include "evaluate/pairs/paired.hpp"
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

void describe_pairs(const PairedTask& task, results::Results& described) {
    if (task.metrics.empty()) return;
    const PairPanel panel(task);
    auto& metrics = described.pair_metrics.emplace();
    for (const registry::PairMetric& metric : panel.metrics) {
        constexpr std::array directions{"lower", "neither", "higher"};
        metrics.push_back(
            {describe_metric(panel.labels[metrics.size()], metric.manifest(), metric.params()),
             directions.at(metric.direction() + 1)});
    }
    auto& rank_by = described.settings.rank_by.emplace();
    for (const std::size_t metric : panel.ranking) rank_by.push_back(panel.labels[metric]);
}

std::string signature_of(const results::Results& described, const std::string& metric_names) {
    const results::Settings& settings = described.settings;
    std::string recipe = to_json(to_value(settings));
    const auto add = [&](const results::MetricDescription& metric) {
        recipe += to_json(Value::list({metric.metric, metric.version, metric.params}));
    };
    std::ranges::for_each(described.features, add);
    std::ranges::for_each(described.set_metrics, add);
    if (described.judged_by) std::ranges::for_each(*described.judged_by, add);
    if (described.pair_metrics) std::ranges::for_each(*described.pair_metrics, add);
    std::string choices = described.pair_metrics ? "paired|" : "";
    if (settings.method != "default") choices += fmt::format("method:{}|", settings.method);
    choices += fmt::format("tracks:{}|", settings.tracks);
    if (settings.bars) choices += fmt::format("bars:{}|", *settings.bars);
    if (settings.seconds) choices += fmt::format("seconds:{}|", *settings.seconds);
    if (settings.key) choices += fmt::format("key:{}|", *settings.key);
    return fmt::format("rostrum {}|{}|{}seed:{}|{}", described.version, metric_names, choices,
                       settings.seed, digest(recipe).substr(0, signature_digits));
}

} // namespace

results::Results describe_method(const Evaluation& evaluation, const Features& features) {
    results::Results described;
    described.version = ROSTRUM_VERSION;
    results::Settings& settings = described.settings = {evaluation.preparation};
    settings.seed = evaluation.seed;
    settings.tracks = evaluation.tracks;
    settings.method = evaluation.method;
    settings.profile = evaluation.profile;
    settings.by = evaluation.by;
    if (!evaluation.match.empty()) settings.match = evaluation.match;
    settings.primers = evaluation.primers;
    settings.choose = evaluation.choose;
    settings.audit = evaluation.is_audited();
    settings.pair_limit = evaluation.pair_limit;
    settings.confidence = stats::confidence;
    for (const Feature& feature : features.all())
        described.features.push_back(describe_feature(feature));
    for (const auto& [label, plugin] : evaluation.set_metrics)
        described.set_metrics.push_back(describe_metric(label, *plugin.manifest, plugin.params));
    if (!evaluation.panel.empty()) described.judged_by.emplace();
    for (const auto& [label, plugin, ignores_key] : evaluation.panel)
        described.judged_by->push_back(describe_metric(label, *plugin.manifest, plugin.params));
    describe_pairs(evaluation.paired, described);
    described.signature = signature_of(described, evaluation.metric_names);
    return described;
}

std::vector<std::string> blind_spots(const Evaluation& evaluation) {
    std::set<std::string> measured;
    bool all_declare = true;
    const auto add = [&](const auto& metric) {
        const auto& aspects = metric.plugin.manifest->aspects;
        measured.insert(aspects.begin(), aspects.end());
        all_declare &= !aspects.empty();
    };
    std::ranges::for_each(evaluation.metrics, add);
    std::ranges::for_each(evaluation.panel, add);
    return results::wording::blind_spots(measured, all_declare, !evaluation.training_sets.empty());
}

} // namespace rostrum::evaluate
