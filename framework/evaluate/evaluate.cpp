#include "evaluate/evaluate.hpp"

#include "evaluate/comparison.hpp"
#include "evaluate/fairness.hpp"
#include "evaluate/method.hpp"
#include "evaluate/ranking.hpp"
#include "evaluate/set_description.hpp"
#include "evaluate/set_metrics.hpp"
#include "runtime/parallel.hpp"

#include <results/wording.hpp>

#include <fmt/format.h>

namespace rostrum::evaluate {
namespace {

void check_track_names(const Evaluation& evaluation) {
    std::vector<corpus::Corpus> sets;
    if (evaluation.reference) sets.push_back(evaluation.reference->pieces);
    for (const LabelledSet& set : evaluation.candidates) sets.push_back(set.pieces);
    corpus::Selector(evaluation.tracks).check_names(sets);
}

void check_evaluation(const Evaluation& evaluation) {
    if (std::ranges::count(std::array{"default", "yang_lerch", "mgeval"}, evaluation.method) == 0) {
        throw UsageError(
            fmt::format("no method '{}': use default, yang_lerch or mgeval", evaluation.method));
    }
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

void check_has_pieces(const MeasuredSet& set) {
    if (!set.sampled.empty()) return;
    const auto& skipped = set.tally.skipped;
    throw Error(fmt::format(
        "the set '{}' has no piece{}", set.source->name,
        skipped.empty() ? "" : fmt::format(" ({}: {})", skipped[0].name, skipped[0].reason)));
}

/// The reference, if there is one, then the candidates.
std::vector<const LabelledSet*> inputs_of(const Evaluation& evaluation) {
    std::vector<const LabelledSet*> inputs;
    if (evaluation.reference) inputs.push_back(&*evaluation.reference);
    for (const LabelledSet& candidate : evaluation.candidates) inputs.push_back(&candidate);
    return inputs;
}

std::vector<MeasuredSet> measure_sets(const Evaluation& evaluation, const Features& features,
                                      std::span<const Part> parts) {
    std::vector<MeasuredSet> sets;
    for (const LabelledSet* input : inputs_of(evaluation)) {
        sets.push_back(measure_set(*input, evaluation, features, parts));
        if (sets.size() == 1 || !evaluation.reference) check_has_pieces(sets.back());
    }
    if (!evaluation.reference) return sets;
    if (evaluation.tracks != "all" && has_no_note(sets.front())) {
        throw Error(
            fmt::format("the selector '{}' matches no track in any piece of the reference '{}'",
                        evaluation.tracks, evaluation.reference->name));
    }
    // A candidate without a piece scores 0, as long as another gives something to compare.
    const auto candidates = std::span(sets).subspan(1);
    if (std::ranges::all_of(candidates, [](const auto& set) { return set.sampled.empty(); }))
        std::ranges::for_each(candidates, check_has_pieces);
    return sets;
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
        std::vector<stats::Origins> origins(sets.size());
        std::ranges::transform(sets, origins.begin(), &MeasuredSet::origins);
        const auto method =
            evaluation.method == "mgeval" ? stats::Method::mgeval : stats::Method::standard;
        return stats::compare_sets(sets.front().layers[layer].table, candidates,
                                   {.method = method, .seed = evaluation.seed, .origins = origins});
    }

    /// Gives the comparison its score, less what the candidate's faults cost, and returns that.
    stats::SetScore settle_score(stats::SetScore scored, const MeasuredSet& candidate,
                                 const results::Set& reference,
                                 results::Comparison& comparison) const {
        // Silence is like silence in every feature, which says nothing.
        if (has_no_note(sets.front())) scored = {};
        const double before = scored.score.value;
        if (!evaluation.follows_paper()) {
            scored.score =
                stats::lowered_by_faults(scored.score, valid_share(candidate, evaluation.seed),
                                         valid_share(sets.front(), evaluation.seed));
        }
        add_score(comparison, reference, scored);
        if (comparison.score < before) {
            comparison.notes.push_back(
                results::wording::lowered_score(before, comparison, reference.valid_share));
        }
        return scored;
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
            scored.push_back(
                {settle_score(figures[i], sets[i + 1], findings.sets.front(), comparison),
                 set_metrics[i].flag});
        }
        rank(findings, scored);
    }
};

} // namespace

results::Results evaluate(Evaluation evaluation, const registry::Services& services) {
    check_evaluation(evaluation);
    check_track_names(evaluation);
    const Features features(evaluation.metrics);
    std::vector<Part> parts;
    std::vector<MeasuredSet> sets;
    const auto measure = [&] {
        parts = find_parts(evaluation, inputs_of(evaluation));
        sets = measure_sets(evaluation, features, parts);
    };
    measure();
    std::vector<std::string> changes;
    if (evaluation.reference && !evaluation.follows_paper())
        changes = adapt_to_sets(evaluation, sets);
    if (!changes.empty()) measure();

    results::Results results = describe_method(evaluation, features);
    results.notes = std::move(changes);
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
