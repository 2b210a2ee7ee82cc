#include "evaluate/evaluate.hpp"

#include "evaluate/comparison.hpp"
#include "evaluate/method.hpp"
#include "evaluate/ranking.hpp"
#include "evaluate/set_description.hpp"
#include "evaluate/set_metrics.hpp"
#include "runtime/parallel.hpp"

#include <fmt/format.h>

namespace rostrum::evaluate {
namespace {

void check_evaluation(const Evaluation& evaluation) {
    if (evaluation.method != "default" && evaluation.method != "mgeval")
        throw UsageError(fmt::format("no method '{}': use default or mgeval", evaluation.method));
    if (evaluation.pair_limit < stats::min_defined || evaluation.pair_limit > stats::max_pieces) {
        throw UsageError(fmt::format("the pair limit must be from {} to {}", stats::min_defined,
                                     stats::max_pieces));
    }
    for (const auto& [label, plugin] : evaluation.set_metrics) {
        if (plugin.manifest->needs_training_set && evaluation.training_sets.empty())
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

/// The measured sets of one evaluation, from which each layer's findings follow. Layer 0 is the
/// whole pieces, and each further one is a part.
struct MeasuredSets {
    const Evaluation& evaluation;
    const Features& features;
    std::span<const results::FeatureDescription> descriptions;
    std::span<const MeasuredSet> sets;
    /// What the set metrics say of each candidate.
    std::vector<SetMetricResults> set_metrics;

    bool compares() const { return evaluation.reference && sets.size() > 1; }

    std::vector<results::Set> describe_sets(std::size_t layer) const {
        std::vector<results::Set> described(sets.size());
        runtime::parallel_for(sets.size(), [&](std::size_t i) {
            const auto role = evaluation.reference && i == 0 ? results::Role::reference
                                                             : results::Role::candidate;
            described[i] = describe_layer(sets[i], layer, features, role);
            if (layer == 0)
                add_set_details(described[i], sets[i], sets[evaluation.reference ? 0 : i],
                                features);
        });
        return described;
    }

    std::vector<stats::SetComparison> statistics(std::size_t layer) const {
        if (features.all().empty()) return std::vector<stats::SetComparison>(sets.size() - 1);
        std::vector<const stats::Table*> candidates;
        for (const MeasuredSet& set : sets.subspan(1))
            candidates.push_back(&set.layers[layer].table);
        const auto method =
            evaluation.method == "mgeval" ? stats::Method::mgeval : stats::Method::standard;
        return stats::compare_sets(sets.front().layers[layer].table, candidates,
                                   {.method = method, .seed = evaluation.seed});
    }

    /// Fills in the sets, comparisons, ranking and verdicts of one layer.
    void find(std::size_t layer, results::Findings& findings) {
        findings.sets = describe_sets(layer);
        if (!compares()) return;
        const std::vector<stats::SetComparison> figures = statistics(layer);
        const SetCharacter reference = sets.front().character();
        std::vector<ScoredCandidate> scored;
        for (std::size_t i = 0; i < figures.size(); ++i) {
            results::Comparison& comparison = findings.comparisons.emplace_back(describe_comparison(
                findings.sets.front(), findings.sets[i + 1], descriptions, figures[i], layer == 0));
            if (layer == 0) {
                comparison.warnings = like_for_like_warnings(reference, sets[i + 1].character());
                comparison.set_metrics = std::move(set_metrics[i].others);
                comparison.audits = std::move(set_metrics[i].audits);
                comparison.audited = std::move(set_metrics[i].audited);
            }
            const stats::SetScore& score = figures[i];
            add_score(comparison, score);
            scored.push_back({score, set_metrics[i].flag});
        }
        rank(findings, scored);
    }
};

} // namespace

results::Results evaluate(const Evaluation& evaluation, const registry::Services& services) {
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

    results::Results results = describe_method(evaluation, features);
    MeasuredSets measured{evaluation, features, results.features, sets};
    if (measured.compares()) {
        measured.set_metrics = run_set_metrics(evaluation, sets, services);
        results.blind_spots = blind_spots(evaluation);
    }
    measured.find(0, results);
    results.training_sets = identify_training_sets(evaluation);
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (services.cancelled()) throw Cancelled();
        results::Part& part = results.parts.emplace_back();
        part.by = parts[i].by();
        part.name = parts[i].name;
        measured.find(i + 1, part);
    }
    for (std::size_t i = 0; i < sets.size(); ++i) move_values(results.sets[i], sets[i], features);
    return results;
}

} // namespace rostrum::evaluate
