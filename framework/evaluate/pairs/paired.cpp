#include "evaluate/pairs/paired.hpp"

#include "runtime/cancel.hpp"
#include "runtime/parallel.hpp"

#include <results/paired_wording.hpp>
#include <rostrum/random.hpp>

#include <fmt/format.h>

#include <ranges>

namespace rostrum::evaluate {
namespace {

/// Chance levels come from about so many mismatched pairs.
constexpr std::size_t mismatched_pairs = 256;
/// So many targets make that many pairs.
constexpr std::size_t stand_ins = 17;

/// None if the target has no note to compare.
std::optional<PairRow> row_of(const PairPanel& panel, const PairPieces& pair, std::size_t target) {
    if (pair.target().notes().empty()) return std::nullopt;
    PairRow row{.target = target, .has_failed = pair.output().notes().empty()};
    panel.measure(pair.output(), pair, row.values);
    panel.measure(pair.target(), pair, row.own);
    return row;
}

} // namespace

PairPanel::PairPanel(const PairedTask& task) {
    for (const auto& [label, plugin] : task.metrics) {
        const bool has_direction = metrics.emplace_back(plugin).direction() != 0;
        const bool is_named = std::ranges::count(task.rank_by, label) > 0;
        if (is_named && !has_direction)
            throw UsageError(fmt::format(
                "'{}' cannot rank, since neither more nor less of it is better", label));
        if (is_named || (has_direction && task.rank_by.empty() && ranking.empty()))
            ranking.push_back(labels.size());
        labels.push_back(label);
    }
    if (ranking.empty())
        throw UsageError("these pair metrics only describe; name one to rank by in 'rank_by'");
}

void PairPanel::measure(const Piece& output, const PairPieces& against,
                        std::vector<double>& values) const {
    const PairOf pair(output, against.target(), against.setting());
    for (const registry::PairMetric& metric : metrics)
        values.push_back(metric.measure(pair.view()));
}

/// Some pairs in a seeded order, each with the place of its target.
struct PairedComparison::Sample {
    void add(std::uint64_t seed, std::size_t target,
             const std::shared_ptr<const PairPieces>& pair) {
        pairs.try_emplace(mix_seed(seed, target), target, pair);
        if (pairs.size() > mismatched_pairs) pairs.erase(pairs.begin());
    }

    std::map<std::uint64_t, std::pair<std::size_t, std::shared_ptr<const PairPieces>>> pairs;
};

struct PairedComparison::Measured {
    Matching matching;
    std::size_t unmatched = 0;
    /// Outputs of whose targets no note is left.
    std::size_t all_given = 0;
    std::vector<PairRow> rows;
    Sample answered;
    /// Has targets for outputs, so that a system of few outputs still meets poor values.
    Sample failed;
};

PairedComparison::PairedComparison(const Evaluation& evaluation)
    : evaluation_(evaluation), panel_(evaluation.paired), targets_(evaluation),
      means_(targets_.origins(), evaluation.seed) {}

PairedComparison::Measured PairedComparison::measure(const LabelledSet& candidate,
                                                     PairScope scope) const {
    Measured measured{.matching = targets_.matching_of(candidate)};
    const corpus::Corpus outputs = candidate.uncut.value_or(candidate.pieces);
    const PairScope of_targets = scope;
    scope.repeats_openings = targets_.repeats_openings(outputs, measured.matching);
    std::vector<bool> has_output(targets_.all().size());
    const corpus::Tally tally = outputs.map([&](Score& score) -> corpus::Commit {
        const auto target = targets_.find(score.name, score.origin, measured.matching);
        if (!target) return [&measured] { ++measured.unmatched; };
        auto pair = std::make_shared<const PairPieces>(score, targets_.all()[*target], scope);
        return [&, target = *target, pair, row = row_of(panel_, *pair, *target)]() mutable {
            has_output[target] = true;
            if (!row) {
                ++measured.all_given;
                return;
            }
            if (!row->has_failed) measured.answered.add(evaluation_.seed, target, pair);
            measured.rows.push_back(std::move(*row));
        };
    });

    std::vector<std::size_t> failures;
    for (const corpus::Skipped& unreadable : tally.skipped) {
        if (const auto target = targets_.find(unreadable.name, {}, measured.matching);
            target && !measured.matching.by_primer) {
            failures.push_back(*target);
            has_output[*target] = true;
        }
    }
    for (std::size_t target = 0; target < has_output.size(); ++target) {
        if (!has_output[target]) failures.push_back(target);
    }
    std::vector<std::optional<PairRow>> rows(failures.size());
    runtime::parallel_for(failures.size(), [&](std::size_t i) {
        runtime::throw_if_cancelled();
        rows[i] = row_of(panel_, PairPieces({}, targets_.all()[failures[i]], scope), failures[i]);
    });
    for (auto& row : rows) {
        if (row) measured.rows.push_back(std::move(*row));
    }
    for (const PairRow& row : measured.rows) {
        if (!row.has_failed || measured.failed.pairs.size() == stand_ins) continue;
        const Target& target = targets_.all()[row.target];
        measured.failed.add(evaluation_.seed, row.target,
                            std::make_shared<const PairPieces>(target.score, target, of_targets));
    }
    return measured;
}

std::vector<std::vector<double>> PairedComparison::measure_mismatched(const Sample& sample) const {
    const auto entries = sample.pairs | std::views::values;
    const std::vector kept(entries.begin(), entries.end());
    const std::size_t count = kept.size();
    std::vector<std::vector<double>> by_metric(panel_.metrics.size());
    // In a round each output and each target is in one pair, so no two threads share a view.
    for (std::size_t round = 1; round < count && (round - 1) * count < mismatched_pairs; ++round) {
        std::vector<std::vector<double>> rows(count);
        runtime::parallel_for(count, [&](std::size_t i) {
            runtime::throw_if_cancelled();
            const auto& [target, other] = kept[(i + round) % count];
            const std::uint64_t origin = targets_.origins()[target];
            if (origin != 0 && origin == targets_.origins()[kept[i].first]) return;
            panel_.measure(kept[i].second->output_in_place_of(*other).view(), *other, rows[i]);
        });
        for (const std::vector<double>& row : rows) {
            for (std::size_t i = 0; i < row.size(); ++i) by_metric[i].push_back(row[i]);
        }
    }
    return by_metric;
}

PairedCandidate PairedComparison::compare(const LabelledSet& candidate, const Part* part,
                                          results::Comparison& comparison) {
    const Measured measured =
        measure(candidate, {corpus::Selector(evaluation_.tracks), part, evaluation_.preparation});
    const auto mismatched = measure_mismatched(measured.answered);
    const auto other_targets = measure_mismatched(measured.failed);
    const std::size_t targets = targets_.all().size();

    PairedCandidate paired;
    std::vector<TargetValues> figures;
    auto& described = comparison.paired.emplace();
    for (std::size_t i = 0; i < panel_.metrics.size(); ++i) {
        figures.push_back(by_target(measured.rows, i, panel_.metrics[i].direction(), mismatched[i],
                                    other_targets[i], targets));
        described.emplace_back(panel_.labels[i], means_.figure(figures[i]));
        paired.figures.emplace_back(panel_.labels[i], means_.estimate(figures[i].values));
    }
    std::vector<std::pair<const TargetValues*, int>> terms;
    terms.reserve(panel_.ranking.size());
    for (const std::size_t i : panel_.ranking)
        terms.emplace_back(&figures[i], panel_.metrics[i].direction());
    const TargetValues score = mean_of_figures(terms);
    paired.score = means_.estimate(score.values);

    std::map<std::size_t, bool> is_answered;
    for (const PairRow& row : measured.rows) is_answered[row.target] |= !row.has_failed;
    results::Pairing& pairing = comparison.pairing.emplace(results::Pairing{
        .score = means_.figure(score),
        .by = measured.matching.by_primer ? "primer" : "name",
        .targets = is_answered.size(),
        .missing =
            static_cast<std::size_t>(std::ranges::count(is_answered | std::views::values, false)),
        .unmatched = measured.unmatched});
    const bool is_compared =
        pairing.missing < pairing.targets || measured.unmatched + measured.all_given == 0;
    has_compared_ = has_compared_ || is_compared;
    has_matched_ = has_matched_ || measured.all_given > 0;
    std::ranges::move(results::wording::pairing_notes(pairing),
                      std::back_inserter(comparison.notes));
    if (part || targets > evaluation_.pair_limit) return paired;
    auto& names = pairing.names.emplace();
    for (const Target& target : targets_.all()) names.push_back(target.score.name);
    auto& values = pairing.values.emplace();
    for (std::size_t i = 0; i < figures.size(); ++i)
        values.emplace_back(panel_.labels[i], std::move(figures[i].values));
    return paired;
}

void PairedComparison::check_any_matched() const {
    if (has_compared_) return;
    if (has_matched_) {
        throw UsageError(
            fmt::format("no note of the targets in '{}' is left to compare: the models were given "
                        "all of them. The targets must hold more than their primers",
                        evaluation_.reference->name));
    }
    throw UsageError(fmt::format("no output has a target in '{}'. Name each output as its target, "
                                 "such as '{}', or give the primers under those names",
                                 evaluation_.reference->name, targets_.all().front().score.name));
}

} // namespace rostrum::evaluate
