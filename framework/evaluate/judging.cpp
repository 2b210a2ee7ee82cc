#include "evaluate/judging.hpp"

#include "evaluate/comparison.hpp"
#include "evaluate/findings/explainer.hpp"
#include "evaluate/findings/problems.hpp"
#include "evaluate/measured_set.hpp"

#include <results/wording.hpp>

#include <atomic>
#include <unordered_map>

namespace rostrum::evaluate {
namespace {

/// Reads the reference's sampled pieces again, as they were measured in one layer.
judge::Replay replay_of(const MeasuredSet& reference, const Evaluation& evaluation,
                        const Part* part) {
    std::unordered_map<std::string, std::size_t> slots;
    for (const SampledPiece& piece : reference.sampled)
        slots.emplace(piece.name, &piece - reference.sampled.data());
    return [slots = std::move(slots), count = reference.sampled.size(),
            pieces = reference.source->pieces, tracks = corpus::Selector(evaluation.tracks),
            part](const auto& visit) {
        std::vector<std::atomic<bool>> is_visited(count);
        pieces.map([&](Score& score) -> corpus::Commit {
            const auto slot = slots.find(score.name);
            if (slot == slots.end() || is_visited[slot->second].exchange(true)) return {};
            Score other;
            keep_measured(score, tracks, part ? nullptr : &other);
            if (!part || part->extract(score.view(), other))
                visit(slot->second, (other.notes.empty() ? score : other).view());
            return {};
        });
    };
}

/// Parts have no problems, and readers of earlier results know only these.
std::vector<results::Departure> departures_of(std::span<const results::Problem> problems) {
    constexpr std::size_t most_listed = 3;
    std::vector<results::Departure> departures;
    for (const results::Problem& problem : problems.first(std::min(problems.size(), most_listed))) {
        departures.push_back({problem.metrics.empty() ? "variety" : problem.metrics.front(),
                              problem.score, problem.text + " " + problem.evidence});
    }
    return departures;
}

} // namespace

Judges::Judges(const Evaluation& evaluation) : panel_(evaluation.panel) {}

judge::HeardPiece Judges::hear(std::size_t layer, const Piece& piece) const {
    if (empty()) return {};
    return judges_.empty() ? judge::observe_reference(panel_, piece) : judges_[layer].hear(piece);
}

void Judges::fit(MeasuredSet& reference, const Evaluation& evaluation,
                 std::span<const Part> parts) {
    for (std::size_t layer = 0; layer < reference.layers.size() && !empty(); ++layer) {
        judges_.emplace_back(
            panel_, std::move(reference.layers[layer].heard),
            replay_of(reference, evaluation, layer == 0 ? nullptr : &parts[layer - 1]),
            evaluation.seed);
    }
}

const Explainer& Judges::explainer(const MeasuredSet& reference, const Evaluation& evaluation) {
    if (!explainer_) explainer_ = std::make_shared<Explainer>(of_layer(0), reference, evaluation);
    return *explainer_;
}

stats::SetScore describe_verdict(const judge::Verdict& verdict, const judge::Panel& panel,
                                 results::Comparison& comparison) {
    namespace wording = results::wording;
    const std::size_t units = std::min(verdict.units, verdict.reference_units);
    stats::SetScore scored{
        .score = verdict.overall.score,
        .ceiling = {verdict.overall.ceiling, verdict.units, verdict.reference_units},
        .units = units,
        .is_skewed = true};
    comparison.problems = problems_of(verdict, panel);
    comparison.departures = departures_of(comparison.problems);
    auto& aspects = comparison.aspects.emplace();
    for (std::size_t i = 0; i < verdict.aspects.size(); ++i) {
        const auto& [score, ceiling] = verdict.aspects[i];
        if (std::isnan(score.value)) continue;
        results::AspectScore aspect{score.value, share_interval(score, units), ceiling};
        for (const judge::MetricGap& gap : verdict.gaps) {
            if (gap.aspect == i)
                aspect.metrics.emplace_back(
                    panel.members()[gap.member].label,
                    results::MetricGap{gap.mean, gap.reference_mean, gap.shift});
        }
        aspects.emplace_back(panel.aspects()[i], std::move(aspect));
    }
    comparison.detection = {verdict.detection.value, share_interval(verdict.detection, units)};
    if (std::isnan(scored.score.value)) {
        // The candidate is at fault only if real music would have had a score.
        if (verdict.reference_units >= stats::min_defined && verdict.units == 0)
            scored.score = stats::Estimate::fixed(0);
        scored.units = 0;
        return scored;
    }
    if (verdict.cut != judge::Cut::whole)
        comparison.notes.push_back(
            wording::reference_was_cut(verdict.cut == judge::Cut::openings, verdict.quarters));
    if (verdict.cut_pieces > 0)
        comparison.notes.push_back(wording::candidate_was_cut(verdict.cut_pieces));
    return scored;
}

void add_judging_notes(results::Results& results, const std::vector<results::Warning>& warnings) {
    constexpr std::size_t few_pieces = 30;
    if (!warnings.empty() && !results.features.empty())
        results.notes.push_back(results::wording::tables_are_unlike(warnings));
    std::size_t fewest = few_pieces;
    for (const results::Comparison& comparison : results.comparisons) {
        if (comparison.score_interval.is_defined())
            fewest = std::min(fewest, std::ranges::min(comparison.ceiling_sizes));
    }
    if (fewest < few_pieces) results.notes.push_back(results::wording::few_pieces(fewest));
}

} // namespace rostrum::evaluate
