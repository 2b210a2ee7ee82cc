#include "evaluate/findings/explainer.hpp"

#include "evaluate/findings/problems.hpp"
#include "evaluate/findings/revisit.hpp"

#include <results/wording.hpp>

#include <numeric>

namespace rostrum::evaluate {
namespace {

using PieceScores = std::vector<std::vector<double>>;

/// The pieces that the judge heard, worst first.
std::vector<std::size_t> by_score(std::span<const judge::HeardPiece> heard,
                                  const PieceScores& scores) {
    std::vector<std::size_t> slots;
    for (std::size_t slot = 0; slot < heard.size(); ++slot) {
        if (!heard[slot].excerpts.empty()) slots.push_back(slot);
    }
    std::ranges::stable_sort(slots, {}, [&](std::size_t slot) { return scores[slot].back(); });
    return slots;
}

/// The worst three, the median, the best, and the worst in each aspect.
std::vector<std::size_t> telling_pieces(std::span<const std::size_t> ranked,
                                        const PieceScores& scores) {
    if (ranked.empty()) return {};
    const auto worst = ranked.first(std::min<std::size_t>(ranked.size(), 3));
    std::vector<std::size_t> slots(worst.begin(), worst.end());
    slots.insert(slots.end(), {ranked[ranked.size() / 2], ranked.back()});
    for (std::size_t aspect = 0; aspect + 1 < scores.front().size(); ++aspect) {
        if (!std::isnan(scores[ranked.front()][aspect]))
            slots.push_back(std::ranges::min(
                ranked, {}, [&](std::size_t slot) { return scores[slot][aspect]; }));
    }
    return slots;
}

/// Adds the typical and outlying pieces, and leaves each piece once, in the set's order.
void complete(std::vector<std::size_t>& slots, const MeasuredSet& set,
              const results::Set& described) {
    for (const auto* pieces : {&described.typical, &described.outlying}) {
        for (const results::PieceRef& piece : *pieces) {
            const auto found = std::ranges::find(set.sampled, piece.index, &SampledPiece::index);
            slots.push_back(static_cast<std::size_t>(found - set.sampled.begin()));
        }
    }
    std::ranges::sort(slots, {}, [&](std::size_t slot) { return set.sampled[slot].index; });
    slots.erase(std::ranges::unique(slots).begin(), slots.end());
}

std::size_t place_in(std::span<const std::size_t> slots, std::size_t slot) {
    return static_cast<std::size_t>(std::ranges::find(slots, slot) - slots.begin());
}

} // namespace

Explainer::Explainer(const judge::Judge& judge, const MeasuredSet& reference,
                     const Evaluation& evaluation)
    : judge_(&judge) {
    const judge::Baseline& whole = judge.reference();
    const std::vector<std::size_t> slots = judge::Finder::sample_of(whole);
    std::vector<std::optional<std::pair<judge::Signals, RealPiece>>> read(slots.size());
    revisit(reference, evaluation, slots, [&](std::size_t slot, const judge::WrittenPiece& piece) {
        const judge::HeardPiece& heard = whole.pieces()[slot];
        read[place_in(slots, slot)].emplace(
            judge::Signals(judge, piece, heard.excerpts.front().family),
            RealPiece{reference.sampled[slot].name, judge::Setting(piece),
                      judge::deviations_of(heard, whole.norms()),
                      whole.score_pieces({&heard, 1}).front().back()});
    });
    std::vector<judge::Signals> signals;
    for (auto& piece : read) {
        if (!piece) continue;
        signals.push_back(std::move(piece->first));
        real_.push_back(std::move(piece->second));
    }
    finder_ = std::make_unique<judge::Finder>(judge, signals);
}

std::vector<std::vector<results::Finding>>
Explainer::findings(const MeasuredSet& set, const Evaluation& evaluation,
                    const judge::Baseline& baseline) const {
    std::vector<std::size_t> slots(set.sampled.size());
    std::iota(slots.begin(), slots.end(), 0);
    std::vector<std::vector<results::Finding>> all(slots.size());
    revisit(set, evaluation, slots, [&](std::size_t slot, const judge::WrittenPiece& piece) {
        all[slot] = finder_->find(piece, set.whole().heard[slot], baseline.norms());
    });
    return all;
}

results::JudgedPiece Explainer::describe(const SampledPiece& piece,
                                         std::span<const double> scores) const {
    results::JudgedPiece judged{{piece.name, piece.index}, scores.back()};
    for (std::size_t aspect = 0; aspect + 1 < scores.size(); ++aspect) {
        if (!std::isnan(scores[aspect]))
            judged.aspects.emplace_back(judge_->panel().aspects()[aspect], scores[aspect]);
    }
    return judged;
}

results::Passage Explainer::real_passage(const results::Passage& theirs,
                                         const judge::Setting& setting,
                                         std::optional<judge::Symptom> symptom) const {
    // It should be alike, free of the fault, and good music.
    const RealPiece& real = *std::ranges::min_element(real_, {}, [&](const RealPiece& piece) {
        const double fault =
            symptom ? piece.deviations[symptom->column] * (symptom->is_above ? 1.0 : -1.0) : 0;
        return piece.setting.distance_to(setting) + std::abs(fault + 0.5) + 5 * (1 - piece.score);
    });
    return {real.setting.passage_like(theirs, setting), {}, real.name};
}

void Explainer::explain(const MeasuredSet& set, const Evaluation& evaluation,
                        const judge::Verdict& verdict, results::Set& described,
                        std::span<results::Problem> problems) const {
    const std::vector<judge::HeardPiece>& heard = set.whole().heard;
    const judge::Norms& norms = verdict.baseline->norms();
    const std::vector<std::size_t> ranked = by_score(heard, verdict.piece_scores);
    std::vector<std::size_t> slots = telling_pieces(ranked, verdict.piece_scores);
    std::multimap<std::size_t, results::Problem*> examples;
    for (results::Problem& problem : problems) {
        if (ranked.empty() || real_.empty()) break;
        if (const auto symptom = symptom_of(problem, verdict, judge_->panel())) {
            examples.emplace(judge::piece_that_shows(*symptom, heard, norms), &problem);
        } else if (problem.text == results::wording::little_variety()) {
            examples.emplace(ranked[ranked.size() / 2], &problem);
        }
    }
    for (const auto& [slot, problem] : examples) slots.push_back(slot);
    complete(slots, set, described);
    for (const std::size_t slot : slots)
        described.judged.push_back(describe(set.sampled[slot], verdict.piece_scores[slot]));

    revisit(set, evaluation, slots, [&](std::size_t slot, const judge::WrittenPiece& piece) {
        described.judged[place_in(slots, slot)].findings = finder_->find(piece, heard[slot], norms);
        for (auto [at, end] = examples.equal_range(slot); at != end; ++at) {
            results::Problem& problem = *at->second;
            const auto symptom = symptom_of(problem, verdict, judge_->panel());
            const judge::Stretch stretch =
                symptom ? judge::passage_that_shows(*symptom, *judge_, piece, heard[slot], norms)
                        : judge::opening_of(piece);
            const results::Passage example{piece.locate(stretch), described.name,
                                           set.sampled[slot].name};
            results::Passage real = real_passage(example, judge::Setting(piece), symptom);
            real.set = evaluation.reference->name;
            problem.example = example;
            problem.real = std::move(real);
        }
    });
}

void Explainer::explain_reference(const MeasuredSet& reference, const Evaluation& evaluation,
                                  results::Set& described) const {
    const judge::Baseline& whole = judge_->reference();
    std::vector<std::size_t> slots;
    complete(slots, reference, described);
    for (const std::size_t slot : slots) {
        described.judged.push_back(
            describe(reference.sampled[slot], whole.score_pieces({&whole.pieces()[slot], 1})[0]));
    }
    revisit(reference, evaluation, slots, [&](std::size_t slot, const judge::WrittenPiece& piece) {
        described.judged[place_in(slots, slot)].findings =
            finder_->find(piece, whole.pieces()[slot], whole.norms());
    });
}

} // namespace rostrum::evaluate
