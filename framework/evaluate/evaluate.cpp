#include "evaluate/evaluate.hpp"

#include "evaluate/comparison.hpp"
#include "evaluate/fairness.hpp"
#include "evaluate/findings/explainer.hpp"
#include "evaluate/findings/problems.hpp"
#include "evaluate/fitted_reference.hpp"
#include "evaluate/method.hpp"
#include "evaluate/pairs/paired.hpp"
#include "evaluate/ranking.hpp"
#include "evaluate/set_description.hpp"
#include "evaluate/set_metrics.hpp"
#include "evaluate/study/study.hpp"
#include "runtime/parallel.hpp"

#include <results/paired_wording.hpp>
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

/// Pieces in memory that are given to a kept reference come from a loop, such as one that trains a
/// model. They cannot be a wrong path, and the loop must go on if none is readable.
bool comes_from_loop(const Evaluation& evaluation, const MeasuredSet& set) {
    return evaluation.reference_cache && set.tally.offered > 0 &&
           set.source->pieces.files().empty();
}

/// Such a loop goes by position, so an unreadable piece keeps its place, and scores 0.
std::vector<JudgedPieces::Entry> with_unreadable(std::vector<JudgedPieces::Entry> readable,
                                                 const corpus::Tally& tally, std::size_t aspects) {
    std::vector<double> scores(aspects, stats::undefined);
    scores.push_back(0);
    std::vector<JudgedPieces::Entry> all;
    auto next = readable.begin();
    for (std::size_t i = 0; i < tally.skipped.size(); ++i) {
        const auto end = readable.begin() + static_cast<std::ptrdiff_t>(tally.skipped_at[i]);
        std::move(std::exchange(next, end), end, std::back_inserter(all));
        all.push_back({tally.skipped[i].name, scores, true});
    }
    std::move(next, readable.end(), std::back_inserter(all));
    return all;
}

void check_sets(const Evaluation& evaluation, const std::vector<MeasuredSet>& sets) {
    if (!evaluation.reference) return;
    if (evaluation.tracks != "all" && has_no_note(sets.front())) {
        throw Error(
            fmt::format("the selector '{}' matches no track in any piece of the reference '{}'",
                        evaluation.tracks, evaluation.reference->name));
    }
    // A candidate without a piece scores 0, as long as another gives something to compare.
    const auto candidates = std::span(sets).subspan(1);
    if (std::ranges::all_of(candidates, [&](const auto& set) {
            return set.sampled.empty() && !comes_from_loop(evaluation, set);
        }))
        std::ranges::for_each(candidates, check_has_pieces);
}

/// All the sets of an evaluation, measured and heard. It may change the evaluation to make it fair.
struct Measuring {
    /// A candidate keeps a sample of at most `limit` pieces.
    Measuring(Evaluation& evaluation, std::size_t limit) : features(evaluation.metrics) {
        measure(evaluation, limit);
        if (evaluation.reference && !evaluation.follows_paper())
            changes = adapt_to_sets(evaluation, sets);
        if (!changes.empty()) measure(evaluation, limit);
    }

    Features features;
    std::shared_ptr<FittedReference> fitted;
    std::vector<MeasuredSet> sets;
    /// A sentence on each change.
    std::vector<std::string> changes;

private:
    void measure(const Evaluation& evaluation, std::size_t limit) {
        const auto& cache = evaluation.reference_cache;
        fitted = cache ? cache->find_or_fit(evaluation, features)
                       : std::make_shared<FittedReference>(evaluation, features);
        sets.clear();
        if (fitted->set) {
            sets.push_back(cache ? MeasuredSet(*fitted->set) : std::move(*fitted->set));
            sets.back().source = &*evaluation.reference;
        }
        for (const LabelledSet& candidate : evaluation.candidates) {
            sets.push_back(
                measure_set(candidate, evaluation, features, fitted->parts, fitted->judges, limit));
            if (!evaluation.reference) check_has_pieces(sets.back());
        }
        check_sets(evaluation, sets);
    }
};

/// The measured sets of one evaluation, from which each layer's findings follow. Layer 0 is the
/// whole pieces, and each further one is a part.
struct MeasuredSets {
    const Evaluation& evaluation;
    const Features& features;
    std::span<const results::FeatureDescription> descriptions;
    std::span<const MeasuredSet> sets;
    Judges& judges;
    std::span<const Part> parts;
    std::optional<PairedComparison> pairs;
    /// What the set metrics say of each candidate.
    std::vector<SetMetricResults> set_metrics;
    /// The ways in which the sets are unlike, which the judge needs no warning of.
    std::vector<results::Warning> allowed_for;
    /// Those on the whole pieces, one for each candidate.
    std::vector<judge::Verdict> whole_verdicts;
    Study study{evaluation};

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
                                   {.method = method,
                                    .seed = evaluation.seed,
                                    .ceiling = judges.empty(),
                                    .origins = origins});
    }

    std::vector<judge::Verdict> verdicts(std::size_t layer) const {
        if (judges.empty()) return {};
        std::vector<std::span<const judge::HeardPiece>> heard;
        for (const MeasuredSet& set : sets.subspan(1)) heard.emplace_back(set.layers[layer].heard);
        return judges.of_layer(layer).compare(heard);
    }

    /// Like `names`, the scores are given only for a set that was not sampled.
    void add_piece_scores(std::span<const judge::Verdict> judged,
                          std::span<results::Set> described) const {
        for (std::size_t i = 0; i < sets.size() && !judges.empty(); ++i) {
            if (sets[i].sampled.size() < sets[i].tally.pieces) continue;
            const auto pieces =
                i == 0 ? judges.of_layer(0).reference_scores() : judged[i - 1].piece_scores;
            const auto& aspects = judges.panel().aspects();
            auto& scores = described[i].scores.emplace();
            for (const auto& piece : pieces) scores.push_back(piece.back());
            for (std::size_t aspect = 0; aspect < aspects.size() && !pieces.empty(); ++aspect) {
                if (std::isnan(pieces.front()[aspect])) continue;
                auto& own = described[i].aspects.emplace_back(aspects[aspect], 0).second;
                // Three places are enough to sort by, and keep the file small.
                for (const auto& piece : pieces)
                    own.push_back(std::round(1000 * piece[aspect]) / 1000);
            }
        }
    }

    /// Adds the findings of the pieces that a report shows, and the problems' passages. In a study
    /// a system is shown by its typical seed.
    void explain(results::Results& results) const {
        if (whole_verdicts.empty()) return;
        const Explainer& explainer = judges.explainer(sets.front(), evaluation);
        runtime::parallel_for(results.sets.size(), [&](std::size_t i) {
            results::Set& described = results.sets[i];
            if (i == 0) return explainer.explain_reference(sets.front(), evaluation, described);
            std::size_t own = i - 1;
            if (results.study) {
                const auto& seeds = std::ranges::find(results.study->systems, described.name,
                                                      &results::StudyRow::system)
                                        ->sets;
                own = std::ranges::find(evaluation.candidates, seeds[typical_seed(seeds.size())],
                                        &LabelledSet::name) -
                      evaluation.candidates.begin();
            }
            explainer.explain(sets[own + 1], evaluation, whole_verdicts[own], described,
                              results.comparisons[i - 1].problems);
        });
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
            const results::Problem problem{.text = results::wording::failed_outputs(),
                                           .evidence = results::wording::lowered_score(
                                               before, comparison, reference.valid_share),
                                           .score = comparison.score / before};
            if (judges.empty() || !add_problem(comparison.problems, problem))
                comparison.notes.push_back(problem.evidence);
        }
        return scored;
    }

    /// Adds the paired figures to the comparisons, and lets the paired score rank.
    void pair_up(std::size_t layer, results::Findings& findings, std::span<ScoredCandidate> scored,
                 std::span<SetFigures> of_sets) {
        if (evaluation.paired.metrics.empty()) return;
        if (!pairs) pairs.emplace(evaluation);
        for (std::size_t i = 0; i < scored.size(); ++i) {
            auto [score, figures] =
                pairs->compare(evaluation.candidates[i], layer == 0 ? nullptr : &parts[layer - 1],
                               findings.comparisons[i]);
            scored[i].score = score;
            of_sets[i].paired = std::move(figures);
        }
        pairs->check_any_matched();
    }

    /// Fills in the sets, comparisons, ranking and verdicts of one layer.
    void find(std::size_t layer, results::Findings& findings) {
        findings.sets = describe_sets(layer);
        if (!compares()) return;
        std::vector<stats::SetComparison> figures;
        std::vector<judge::Verdict> judged;
        runtime::parallel_for(2, [&](std::size_t job) {
            if (job == 0) judged = verdicts(layer);
            if (job == 1) figures = statistics(layer);
        });
        if (layer == 0) add_piece_scores(judged, findings.sets);
        const SetCharacter reference = sets.front().character();
        std::vector<ScoredCandidate> scored;
        for (std::size_t i = 0; i < figures.size(); ++i) {
            results::Comparison& comparison = findings.comparisons.emplace_back(describe_comparison(
                findings.sets.front(), findings.sets[i + 1], descriptions, figures[i], layer == 0));
            if (layer == 0) {
                std::ranges::move(
                    like_for_like_warnings(reference, sets[i + 1].character()),
                    std::back_inserter(judges.empty() ? comparison.warnings : allowed_for));
                comparison.set_metrics = std::move(set_metrics[i].others);
                comparison.audits = std::move(set_metrics[i].audits);
                comparison.audited = std::move(set_metrics[i].audited);
            }
            const stats::SetScore score =
                judges.empty() ? figures[i]
                               : describe_verdict(judged[i], judges.panel(), comparison);
            scored.push_back({settle_score(score, sets[i + 1], findings.sets.front(), comparison),
                              set_metrics[i].flag});
        }
        auto of_sets = figures_of(scored, figures, judged, judges.panel());
        pair_up(layer, findings, scored, of_sets);
        if (evaluation.choose) study.pool(findings, scored, of_sets);
        rank(findings, scored);
        if (layer == 0) whole_verdicts = std::move(judged);
    }
};

} // namespace

bool Evaluation::is_audited() const {
    return std::ranges::any_of(set_metrics, [](const LabelledMetric& metric) {
        return metric.plugin.manifest->needs_training_set;
    });
}

std::vector<const LabelledSet*> inputs_of(const Evaluation& evaluation) {
    std::vector<const LabelledSet*> inputs;
    if (evaluation.reference) inputs.push_back(&*evaluation.reference);
    for (const LabelledSet& candidate : evaluation.candidates) inputs.push_back(&candidate);
    return inputs;
}

void fit_reference(const Evaluation& evaluation) {
    check_evaluation(evaluation);
    evaluation.reference_cache->find_or_fit(evaluation, Features(evaluation.metrics));
}

results::Results evaluate(Evaluation evaluation, const registry::Services& services) {
    check_evaluation(evaluation);
    check_track_names(evaluation);
    Measuring measuring(evaluation, evaluation.pair_limit);
    auto& [features, fitted, sets, changes] = measuring;
    const std::vector<Part>& parts = fitted->parts;

    results::Results results = describe_method(evaluation, features);
    results.notes = std::move(changes);
    MeasuredSets measured{evaluation, features, results.features, sets, fitted->judges, parts};
    if (measured.compares()) {
        measured.set_metrics = run_set_metrics(evaluation, sets, services);
        results.blind_spots = blind_spots(evaluation);
    }
    measured.find(0, results);
    if (results.pair_metrics) {
        results.notes.insert(results.notes.begin(), results::wording::ranked_in_pairs(results));
    } else if (measured.compares()) {
        if (const auto names = candidates_with_targets(sets); !names.empty())
            results.notes.push_back(results::wording::could_be_paired(names));
    }
    if (!fitted->judges.empty()) add_judging_notes(results, measured.allowed_for);
    results.training_sets = identify_training_sets(evaluation);
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (services.cancelled()) throw Cancelled();
        results::Part& part = results.parts.emplace_back();
        part.by = parts[i].by();
        part.name = parts[i].name;
        measured.find(i + 1, part);
    }
    for (std::size_t i = 0; i < sets.size(); ++i) move_values(results.sets[i], sets[i], features);
    measured.study.add_to(results);
    measured.explain(results);
    return results;
}

JudgedPieces judge_pieces(Evaluation evaluation, bool with_findings) {
    check_evaluation(evaluation);
    if (evaluation.panel.empty())
        throw UsageError(
            "only the judge scores single pieces, and it needs a metric and no profile");
    // A kept reference has its tables, and would be fitted again to do without them.
    if (!evaluation.reference_cache) evaluation.metrics.clear();
    Measuring measuring(evaluation, SIZE_MAX);
    Judges& judges = measuring.fitted->judges;
    JudgedPieces judged{judges.panel().aspects()};
    for (const MeasuredSet& set : std::span(measuring.sets).subspan(1)) {
        const judge::Baseline& baseline = judges.of_layer(0).baseline_for(set.whole().heard);
        auto scores = baseline.score_pieces(set.whole().heard);
        auto findings = with_findings ? judges.explainer(measuring.sets.front(), evaluation)
                                            .findings(set, evaluation, baseline)
                                      : std::vector<std::vector<results::Finding>>(scores.size());
        auto& entries = judged.sets.emplace_back();
        for (std::size_t i = 0; i < scores.size(); ++i)
            entries.push_back({set.sampled[i].name, std::move(scores[i]),
                               set.sampled[i].is_malformed, std::move(findings[i])});
        if (comes_from_loop(evaluation, set))
            entries = with_unreadable(std::move(entries), set.tally, judged.aspects.size());
        std::ranges::copy(set.tally.skipped, std::back_inserter(judged.skipped));
    }
    if (std::ranges::none_of(judges.of_layer(0).reference_scores(),
                             [](const auto& piece) { return piece.back() > 0; }))
        throw Error(fmt::format("the reference '{}' needs {} pieces with notes to judge by",
                                evaluation.reference->name, stats::min_defined));
    return judged;
}

bool is_better(const JudgedPieces::Entry& a, const JudgedPieces::Entry& b) {
    return a.is_malformed != b.is_malformed ? b.is_malformed : a.scores.back() > b.scores.back();
}

} // namespace rostrum::evaluate
