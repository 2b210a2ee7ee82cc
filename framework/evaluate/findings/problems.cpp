#include "evaluate/findings/problems.hpp"

#include <results/wording.hpp>

namespace rostrum::evaluate {
namespace {

/// A fault that costs less of the score is not worth a sentence.
constexpr double least_cost = 0.02;

/// The metrics that say the same of a set.
struct Cause {
    std::string text;
    /// The clearest comes first.
    std::vector<judge::MetricGap> gaps;
    double penalty = 0;
    /// Its claim to speak for its aspect. A measure names a fault, where surprise only senses one.
    double claim = 0;

    std::size_t aspect() const { return gaps.front().aspect; }
};

std::vector<Cause> causes_of(const judge::Verdict& verdict, const judge::Panel& panel) {
    constexpr double naming_bonus = 4;
    std::vector<judge::MetricGap> gaps = verdict.gaps;
    std::ranges::stable_sort(gaps, std::greater(), &judge::MetricGap::penalty);
    std::vector<Cause> causes;
    for (const judge::MetricGap& gap : gaps) {
        if (gap.penalty == 0) break;
        const judge::PanelMember& member = panel.members()[gap.member];
        const std::string text = member.complaint(gap.shift > 0);
        const auto known = std::ranges::find(causes, text, &Cause::text);
        Cause& cause = known == causes.end() ? causes.emplace_back(text) : *known;
        cause.gaps.push_back(gap);
        cause.penalty += gap.penalty;
        cause.claim += gap.penalty * (member.plugin.manifest->is_fitted ? 1 : naming_bonus);
    }
    return causes;
}

/// Wrong pitches are out of key, clash and make odd chords all at once. So each aspect of pitch has
/// one cause.
std::vector<Cause> joined_by_aspect(std::vector<Cause> causes, const judge::Panel& panel) {
    constexpr std::array of_pitch{"melody", "harmony", "ensemble"};
    std::ranges::stable_sort(causes, std::greater(), &Cause::claim);
    std::vector<Cause> joined;
    for (Cause& cause : causes) {
        const auto first = std::ranges::find(joined, cause.aspect(), &Cause::aspect);
        if (first == joined.end() ||
            std::ranges::count(of_pitch, panel.aspects()[cause.aspect()]) == 0) {
            joined.push_back(std::move(cause));
        } else {
            first->gaps.insert(first->gaps.end(), cause.gaps.begin(), cause.gaps.end());
            first->penalty += cause.penalty;
        }
    }
    return joined;
}

/// A grave fault drags other metrics with it, some of them the opposite way.
bool is_echo(const Cause& cause, const Cause& worse, const judge::Panel& panel) {
    // A fault with this penalty costs a fifth of the score, and is never passed over for another
    // aspect's.
    constexpr double grave = 2.25;
    const judge::MetricGap& clearest = cause.gaps.front();
    if (panel.members()[clearest.member].complaint(clearest.shift <= 0) == worse.text) return true;
    return cause.penalty < (cause.aspect() == worse.aspect() ? worse.penalty / 3
                                                             : std::min(worse.penalty / 8, grave));
}

std::string evidence_for(const judge::MetricGap& gap, const judge::Panel& panel) {
    // By chance the share is a tenth, or less where real pieces tie.
    constexpr double telling_share = 0.2;
    return gap.share_beyond >= telling_share
               ? results::wording::pieces_beyond(gap.share_beyond)
               : results::wording::means(panel.members()[gap.member].label, gap.mean,
                                         gap.reference_mean);
}

} // namespace

void add_problem(std::vector<results::Problem>& problems, results::Problem problem) {
    if (problem.score >= 1 - least_cost) return;
    const auto place =
        std::ranges::upper_bound(problems, problem.score, {}, &results::Problem::score);
    problems.insert(place, std::move(problem));
}

std::vector<results::Problem> problems_of(const judge::Verdict& verdict,
                                          const judge::Panel& panel) {
    constexpr std::size_t most_causes = 5;
    std::vector<Cause> causes = joined_by_aspect(causes_of(verdict, panel), panel);
    std::ranges::stable_sort(causes, std::greater(), &Cause::penalty);
    std::vector<const Cause*> told;
    std::vector<results::Problem> problems;
    for (const Cause& cause : causes) {
        const auto echoes = [&](const Cause* worse) { return is_echo(cause, *worse, panel); };
        if (told.size() == most_causes || std::ranges::any_of(told, echoes)) continue;
        told.push_back(&cause);
        results::Problem problem{panel.aspects()[cause.aspect()], cause.text,
                                 evidence_for(cause.gaps.front(), panel),
                                 judge::score_for(cause.penalty)};
        for (const judge::MetricGap& gap : cause.gaps)
            problem.metrics.push_back(panel.members()[gap.member].label);
        add_problem(problems, std::move(problem));
    }
    add_problem(problems, {.text = results::wording::little_variety(),
                           .evidence = results::wording::little_variety_evidence(),
                           .score = verdict.variety});
    return problems;
}

std::optional<judge::Symptom> symptom_of(const results::Problem& problem,
                                         const judge::Verdict& verdict, const judge::Panel& panel) {
    for (const judge::MetricGap& gap : verdict.gaps) {
        if (!problem.metrics.empty() && panel.members()[gap.member].label == problem.metrics[0])
            return judge::Symptom{gap.column, gap.shift > 0};
    }
    return std::nullopt;
}

} // namespace rostrum::evaluate
