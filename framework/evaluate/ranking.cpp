#include "evaluate/ranking.hpp"

#include <results/wording.hpp>

#include <algorithm>
#include <numeric>

namespace rostrum::evaluate {
namespace {

/// Two candidates by their places among the comparisons, with `a` the higher ranked.
struct TestedPair {
    std::size_t a;
    std::size_t b;
    stats::Lead lead;
};

std::vector<TestedPair> test_pairs(std::span<const std::size_t> order,
                                   std::span<const ScoredCandidate> candidates) {
    std::vector<TestedPair> pairs;
    for (std::size_t place = 0; place + 1 < order.size(); ++place) {
        const bool meets_all = place == 0 || order.size() <= most_compared_pairwise;
        const std::size_t a = order[place];
        for (const std::size_t b : order.subspan(place + 1, meets_all ? std::dynamic_extent : 1))
            pairs.push_back({a, b, stats::lead_of(candidates[a].score, candidates[b].score)});
    }
    return pairs;
}

results::wording::Outcome outcome_of(const stats::Lead& lead, double p_adjusted,
                                     bool higher_is_flagged) {
    using enum results::wording::Outcome;
    if (std::isnan(lead.p_value)) return untested;
    if (p_adjusted < stats::significance) return higher_is_flagged ? flagged : ahead;
    const bool sizes_explain = lead.size_allowance > 0 && std::abs(lead.difference) > lead.margin;
    return sizes_explain ? level_given_sizes : level;
}

results::Verdict verdict_on(const TestedPair& pair, double p_adjusted,
                            std::span<const results::Comparison> comparisons,
                            std::span<const ScoredCandidate> candidates) {
    const auto& [a, b, lead] = pair;
    const auto [higher, lower] = lead.difference < 0 ? std::pair(b, a) : std::pair(a, b);
    const auto outcome = outcome_of(lead, p_adjusted, !candidates[higher].flag.empty());
    results::Verdict verdict{
        .a = comparisons[a].candidate,
        .b = comparisons[b].candidate,
        .difference = lead.difference,
        .difference_interval = {lead.difference - lead.margin, lead.difference + lead.margin},
        .p_value = lead.p_value,
        .p_adjusted = p_adjusted,
        .text = results::wording::verdict(outcome, comparisons[higher], comparisons[lower])};
    if (outcome == results::wording::Outcome::ahead) verdict.ahead = comparisons[higher].candidate;
    return verdict;
}

} // namespace

void rank(results::Findings& findings, std::span<const ScoredCandidate> candidates) {
    std::vector<std::size_t> order(candidates.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::stable_sort(order, {}, [&](std::size_t i) {
        const double score = candidates[i].score.score.value;
        return std::pair(!candidates[i].flag.empty(), std::isnan(score) ? HUGE_VAL : -score);
    });
    for (const std::size_t i : order) {
        const results::Comparison& comparison = findings.comparisons[i];
        findings.ranking.push_back(
            {.rank = findings.ranking.size() + 1,
             .candidate = comparison.candidate,
             .score = comparison.score,
             .score_interval = comparison.score_interval,
             .ceiling = comparison.ceiling,
             .valid_share = comparison.valid_share,
             .flagged = !candidates[i].flag.empty(),
             .text = results::wording::standing(comparison, candidates[i].flag)});
        if (comparison.pairing) findings.ranking.back().paired_score = comparison.pairing->score;
    }

    const std::vector<TestedPair> pairs = test_pairs(order, candidates);
    std::vector<double> p_values(pairs.size());
    std::ranges::transform(pairs, p_values.begin(),
                           [](const TestedPair& pair) { return pair.lead.p_value; });
    // The scores chose which pairs were tested, so the correction counts the others too.
    const std::size_t untested = (order.size() * (order.size() - 1) / 2) - pairs.size();
    const std::vector<double> adjusted = stats::holm(p_values, untested);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        findings.verdicts.push_back(
            verdict_on(pairs[i], adjusted[i], findings.comparisons, candidates));
    }
}

} // namespace rostrum::evaluate
