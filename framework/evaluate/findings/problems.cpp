#include "evaluate/findings/problems.hpp"

#include "evaluate/findings/consequences.hpp"

#include <results/wording.hpp>

#include <fmt/ranges.h>

namespace rostrum::evaluate {
namespace {

/// `score` is the share that a fault leaves of the system's.
bool is_worth_telling(double score) {
    constexpr double least_cost = 0.02;
    return score < 1 - least_cost;
}

/// The metrics that say the same of a set.
struct Cause {
    std::string text;
    /// The clearest comes first.
    std::vector<judge::MetricGap> gaps;
    double penalty = 0;
    /// Its claim to speak for its aspect. A measure names a fault, where surprise only senses one.
    double claim = 0;
    /// That in which its own metrics cost most.
    std::size_t aspect = 0;
    /// The others in which it has a symptom.
    std::vector<std::string> other_aspects;

    void absorb(const Cause& other) {
        gaps.insert(gaps.end(), other.gaps.begin(), other.gaps.end());
        penalty += other.penalty;
    }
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
    for (Cause& cause : causes) {
        std::vector<double> costs(panel.aspects().size());
        for (const judge::MetricGap& gap : cause.gaps) costs[gap.aspect] += gap.penalty;
        cause.aspect = static_cast<std::size_t>(std::ranges::max_element(costs) - costs.begin());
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
        const auto first = std::ranges::find(joined, cause.aspect, &Cause::aspect);
        if (first == joined.end() ||
            std::ranges::count(of_pitch, panel.aspects()[cause.aspect]) == 0) {
            joined.push_back(std::move(cause));
        } else {
            first->absorb(cause);
        }
    }
    return joined;
}

/// A late track also clashes, and wrong notes also make odd steps. Each root takes in its symptoms.
std::vector<Cause> joined_by_root(std::vector<Cause> causes, const judge::Panel& panel) {
    for (const auto& [text, symptoms, reach] : consequences_in(panel)) {
        const auto find = [&](const std::string& said) {
            return std::ranges::find(causes, said, &Cause::text);
        };
        if (find(text) == causes.end()) continue;
        const double most = reach * find(text)->penalty;
        for (const std::string& said : symptoms) {
            const auto symptom = find(said);
            if (symptom == causes.end() || symptom->penalty > most) continue;
            Cause& root = *find(text);
            root.absorb(*symptom);
            const std::string& aspect = panel.aspects()[symptom->aspect];
            if (symptom->aspect != root.aspect &&
                is_worth_telling(judge::score_for(symptom->penalty)) &&
                std::ranges::count(root.other_aspects, aspect) == 0)
                root.other_aspects.push_back(aspect);
            causes.erase(symptom);
        }
    }
    return causes;
}

/// A grave fault drags other metrics with it, some of them the opposite way.
bool is_echo(const Cause& cause, const Cause& worse, const judge::Panel& panel) {
    // A fault with this penalty costs a fifth of the score, and is passed over for another
    // aspect's only if that is far worse.
    constexpr double grave = 2.25;
    const judge::MetricGap& clearest = cause.gaps.front();
    if (panel.members()[clearest.member].complaint(clearest.shift <= 0) == worse.text) return true;
    return cause.penalty < (cause.aspect == worse.aspect
                                ? worse.penalty / 3
                                : std::clamp(grave, worse.penalty / 20, worse.penalty / 8));
}

std::string evidence_for(const Cause& cause) {
    // By chance the share is a tenth, or less where real pieces tie.
    constexpr double telling_share = 0.2;
    const judge::MetricGap& gap = cause.gaps.front();
    std::string evidence = gap.share_beyond >= telling_share
                               ? results::wording::pieces_beyond(gap.share_beyond)
                               : results::wording::whole_set_evidence();
    if (cause.other_aspects.empty()) return evidence;
    const std::span others = cause.other_aspects;
    return fmt::format("{} This also shows in {}{}{}.", evidence,
                       fmt::join(others.first(others.size() - 1), ", "),
                       others.size() > 1 ? " and " : "", others.back());
}

} // namespace

bool add_problem(std::vector<results::Problem>& problems, results::Problem problem) {
    if (!is_worth_telling(problem.score)) return false;
    const auto place =
        std::ranges::upper_bound(problems, problem.score, {}, &results::Problem::score);
    problems.insert(place, std::move(problem));
    return true;
}

std::vector<results::Problem> problems_of(const judge::Verdict& verdict,
                                          const judge::Panel& panel) {
    constexpr std::size_t most_causes = 5;
    std::vector<Cause> causes =
        joined_by_root(joined_by_aspect(causes_of(verdict, panel), panel), panel);
    std::ranges::stable_sort(causes, std::greater(), &Cause::penalty);
    std::vector<const Cause*> told;
    std::vector<results::Problem> problems;
    for (const Cause& cause : causes) {
        const auto echoes = [&](const Cause* worse) { return is_echo(cause, *worse, panel); };
        if (told.size() == most_causes || std::ranges::any_of(told, echoes)) continue;
        told.push_back(&cause);
        results::Problem problem{panel.aspects()[cause.aspect], cause.text, evidence_for(cause),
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
