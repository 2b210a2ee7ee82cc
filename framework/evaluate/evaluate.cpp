#include "evaluate/evaluate.hpp"

#include "evaluate/comparison_tree.hpp"
#include "evaluate/departures.hpp"
#include "evaluate/ranking.hpp"
#include "evaluate/set_metrics.hpp"
#include "evaluate/set_tree.hpp"
#include "runtime/parallel.hpp"

#include <support/digest.hpp>
#include <support/json_text.hpp>

#include <fmt/format.h>

#include <set>

namespace rostrum::evaluate {
namespace {

constexpr int results_format = 1;
constexpr std::size_t signature_digits = 8;

void check_evaluation(const Evaluation& evaluation) {
    if (evaluation.method != "default" && evaluation.method != "mgeval")
        throw UsageError(fmt::format("no method '{}': use default or mgeval", evaluation.method));
    if (evaluation.pair_limit < stats::min_defined || evaluation.pair_limit > stats::max_pieces) {
        throw UsageError(fmt::format("the pair limit must be from {} to {}", stats::min_defined,
                                     stats::max_pieces));
    }
    for (const auto& [label, plugin] : evaluation.set_metrics) {
        if (plugin.manifest->needs_training_set && !evaluation.train)
            throw UsageError(fmt::format("{} needs the training set", label));
    }
}

bool has_no_note(const MeasuredSet& set) {
    return set.layers.front().empty == set.tally.pieces;
}

void check_measured(const MeasuredSet& set, const Evaluation& evaluation) {
    const auto& skipped = set.tally.skipped;
    if (set.sampled.empty()) {
        throw Error(fmt::format(
            "the set '{}' has no piece{}", set.source->name,
            skipped.empty() ? "" : fmt::format(" ({}: {})", skipped[0].name, skipped[0].reason)));
    }
    // A mistyped selector would otherwise compare silence with silence, and score 1.
    const bool is_reference = evaluation.reference && set.source == &*evaluation.reference;
    if (is_reference && evaluation.tracks != "all" && has_no_note(set)) {
        throw Error(
            fmt::format("the selector '{}' matches no track in any piece of the reference '{}'",
                        evaluation.tracks, set.source->name));
    }
}

Value describe_plugin(const std::string& label, const registry::Manifest& manifest,
                      const Value& params) {
    return Value::object({{"name", label},
                          {"metric", manifest.name},
                          {"version", manifest.version},
                          {"summary", manifest.summary},
                          {"unit", manifest.unit},
                          {"groups", manifest.groups},
                          {"params", published_params(manifest.params, params)}});
}

Value describe_feature(const Feature& feature) {
    const registry::Metric& metric = feature.metric;
    Value tree = describe_plugin(feature.label, metric.manifest(), metric.params());
    tree["shape"] = Value::list();
    tree["axes"] = Value::list();
    for (const auto* labels : {&metric.rows(), &metric.columns()}) {
        if (labels->empty()) continue;
        tree["shape"].push_back(labels->size());
        tree["axes"].push_back(*labels);
    }
    return tree;
}

Value describe_method(const Evaluation& evaluation, const Features& features) {
    const Value settings = Value::object({{"seed", evaluation.seed},
                                          {"tracks", evaluation.tracks},
                                          {"method", evaluation.method},
                                          {"pair_limit", evaluation.pair_limit},
                                          {"confidence", stats::confidence}});
    Value described = Value::list();
    for (const Feature& feature : features.all()) described.push_back(describe_feature(feature));
    Value set_metrics = Value::list();
    for (const auto& [label, plugin] : evaluation.set_metrics)
        set_metrics.push_back(describe_plugin(label, *plugin.manifest, plugin.params));

    std::string recipe = to_json(settings);
    for (const Value* list : {&described, &set_metrics}) {
        for (const Value& metric : list->items())
            recipe += to_json(Value::list({metric["metric"], metric["version"], metric["params"]}));
    }
    const std::string signature = fmt::format(
        "rostrum {}|{}|{}tracks:{}|seed:{}|{}", ROSTRUM_VERSION, evaluation.metric_names,
        evaluation.method == "default" ? "" : "method:" + evaluation.method + "|",
        evaluation.tracks, evaluation.seed, digest(recipe).substr(0, signature_digits));
    return Value::object({{"format", results_format},
                          {"version", ROSTRUM_VERSION},
                          {"signature", signature},
                          {"settings", settings},
                          {"features", described},
                          {"set_metrics", set_metrics}});
}

Value blind_spots(const Evaluation& evaluation) {
    constexpr std::array<std::pair<const char*, const char*>, 5> aspects{{
        {"form", "a piece with its bars shuffled would score about the same"},
        {"melody", "wrong notes would go unnoticed"},
        {"rhythm", "wrong timing would go unnoticed"},
        {"harmony", "they do not look at which pitches sound together"},
        {"sound", "they do not look at how many voices sound, or when"},
    }};
    std::set<std::string> seen;
    bool all_declared = true;
    for (const LabelledMetric& metric : evaluation.metrics) {
        seen.insert(metric.plugin.manifest->aspects.begin(), metric.plugin.manifest->aspects.end());
        all_declared &= !metric.plugin.manifest->aspects.empty();
    }
    Value sentences = Value::list();
    for (const auto& [aspect, consequence] : aspects) {
        if (seen.contains(aspect)) continue;
        sentences.push_back(
            all_declared ? fmt::format("These metrics do not measure {}: {}.", aspect, consequence)
                         : fmt::format("None of these metrics says that it measures {}.", aspect));
    }
    if (!evaluation.train) {
        sentences.push_back("Copying was not checked, as the training set is not known: a copy of "
                            "real music scores like real music.");
    }
    return sentences;
}

/// One evaluation, from its measured sets on.
struct Judging {
    const Evaluation& evaluation;
    const Features& features;
    std::span<const MeasuredSet> sets;

    bool compares() const { return evaluation.reference && sets.size() > 1; }

    std::vector<stats::SetComparison> statistics(std::size_t layer) const {
        if (!compares()) return {};
        if (features.all().empty()) return std::vector<stats::SetComparison>(sets.size() - 1);
        std::vector<const stats::Table*> candidates;
        for (const MeasuredSet& set : sets.subspan(1))
            candidates.push_back(&set.layers[layer].table);
        const auto method =
            evaluation.method == "mgeval" ? stats::Method::mgeval : stats::Method::standard;
        return stats::compare_sets(sets.front().layers[layer].table, candidates,
                                   {.method = method, .seed = evaluation.seed});
    }

    Value comparison(const MeasuredSet& candidate, std::size_t layer,
                     const stats::SetComparison& figures, const SetMetricResults& extras) const {
        const MeasuredSet& reference = sets.front();
        Value tree = Value::object(
            {{"reference", reference.source->name}, {"candidate", candidate.source->name}});
        add_statistics(tree, figures, features, layer == 0);
        tree["departures"] =
            departures(features, reference.layers[layer], candidate.layers[layer], figures);
        if (layer > 0) return tree;
        if (has_no_note(reference))
            tree["notes"].push_back("The reference has no pitched note, so the score says nothing "
                                    "of pitch or rhythm. To compare drums, use --tracks drums.");
        tree["warnings"] = like_for_like_warnings(reference.character(), candidate.character());
        tree["set_metrics"] = extras.others;
        for (const std::string& label : extras.audits.keys())
            (tree.contains(label) ? tree["set_metrics"] : tree)[label] = extras.audits[label];
        return tree;
    }

    /// Adds `comparisons`, `ranking`, `verdicts` and `sets` for the whole pieces or for a part.
    void add_layer(Value& tree, std::size_t layer, std::span<const SetMetricResults> extras) const {
        const std::vector<stats::SetComparison> figures = statistics(layer);
        Value comparisons = Value::list();
        for (std::size_t i = 0; i < figures.size(); ++i)
            comparisons.push_back(comparison(sets[i + 1], layer, figures[i], extras[i]));
        std::vector<Contender> contenders;
        contenders.reserve(figures.size());
        for (std::size_t i = 0; i < figures.size(); ++i)
            contenders.push_back({&figures[i], &comparisons.items()[i], extras[i].flag});
        Standings standings = rank(std::move(contenders));
        tree["ranking"] = std::move(standings.ranking);
        tree["verdicts"] = std::move(standings.verdicts);
        tree["comparisons"] = std::move(comparisons);

        const std::span described =
            (tree["sets"] = std::vector<Value>(sets.size())).mutable_items();
        runtime::parallel_for(sets.size(), [&](std::size_t i) {
            const bool is_reference = evaluation.reference && i == 0;
            described[i] =
                describe_layer(sets[i], layer, features, is_reference ? "reference" : "candidate");
            if (layer == 0)
                add_set_details(described[i], sets[i], sets[evaluation.reference ? 0 : i],
                                features);
        });
    }
};

} // namespace

Value evaluate(const Evaluation& evaluation, const registry::Services& services) {
    check_evaluation(evaluation);
    const Features features(evaluation.metrics);
    std::vector<const LabelledSet*> inputs;
    if (evaluation.reference) inputs.push_back(&*evaluation.reference);
    for (const LabelledSet& candidate : evaluation.candidates) inputs.push_back(&candidate);
    const std::vector<Part> parts = find_parts(evaluation, inputs);
    std::vector<MeasuredSet> sets;
    sets.reserve(inputs.size());
    for (const LabelledSet* input : inputs) {
        sets.push_back(measure_set(*input, evaluation, features, parts));
        check_measured(sets.back(), evaluation);
    }

    const Judging judging{evaluation, features, sets};
    const auto extras = judging.compares() ? run_set_metrics(evaluation, sets, services)
                                           : std::vector<SetMetricResults>();
    Value results = describe_method(evaluation, features);
    results["blind_spots"] = judging.compares() ? blind_spots(evaluation) : Value::list();
    judging.add_layer(results, 0, extras);
    if (evaluation.train) results["sets"].push_back(describe_set(*evaluation.train, "train"));
    Value& apart = results["parts"] = Value::list();
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (services.cancelled()) throw Cancelled();
        Value part = Value::object({{"by", parts[i].by()}, {"name", parts[i].name}});
        judging.add_layer(part, i + 1, extras);
        apart.push_back(std::move(part));
    }
    for (std::size_t i = 0; i < sets.size(); ++i)
        move_values(results["sets"].mutable_items()[i], sets[i], features);
    return results;
}

} // namespace rostrum::evaluate
