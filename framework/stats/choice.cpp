#include "stats/choice.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace rostrum::stats {
namespace {

using ScoreGrid = std::vector<std::vector<double>>;

/// What half of the jackknife's groups, from `first` on, say alone: the mean of their
/// pseudo-values. Unlike a score of half the pieces, it stands for the sets at their full sizes.
double half_of(const Estimate& score, std::size_t first) {
    double gap = 0;
    for (std::size_t i = 0; i < group_count; ++i)
        gap += (i < group_count / 2 ? -1 : 1) * score.replicates[(first + i) % group_count];
    return score.value + (gap * (group_count - 1) / group_count);
}

/// Each seed is centred on the checkpoints that all have, so that a checkpoint gains nothing by
/// lacking a poor seed.
ScoreGrid centred_scores(std::span<const std::vector<Estimate>> scores, const auto& read) {
    std::vector<std::size_t> common;
    for (std::size_t at = 0; at < scores.front().size(); ++at) {
        if (std::ranges::none_of(scores, [&](auto& seed) { return std::isnan(seed[at].value); }))
            common.push_back(at);
    }
    ScoreGrid grid;
    for (const std::vector<Estimate>& seed : scores) {
        std::vector<double>& row = grid.emplace_back(seed.size());
        std::ranges::transform(seed, row.begin(), read);
        double level = 0;
        for (const std::size_t at : common) level += row[at] / static_cast<double>(common.size());
        for (double& score : row) score -= level;
    }
    return grid;
}

/// The best checkpoint by the seeds other than `held_out`, among those that it has. A seed that
/// stands alone chooses for itself.
std::size_t best_without(const ScoreGrid& grid, std::size_t held_out) {
    std::size_t best = 0;
    double highest = -HUGE_VAL;
    for (std::size_t at = 0; at < grid.front().size(); ++at) {
        if (held_out < grid.size() && std::isnan(grid[held_out][at])) continue;
        double sum = 0;
        double count = 0;
        for (std::size_t seed = 0; seed < grid.size(); ++seed) {
            if ((seed == held_out && grid.size() > 1) || std::isnan(grid[seed][at])) continue;
            sum += grid[seed][at];
            ++count;
        }
        if (count == 0 || sum / count <= highest) continue;
        highest = sum / count;
        best = at;
    }
    return best;
}

/// The variance of a mean over seeds, as `Noise` adds it up.
double variance_of(const SeedMean& mean) {
    const double sampling = std::pow(mean.estimate.standard_error(), 2);
    return mean.spread.variance + sampling - mean.spread.sampled;
}

} // namespace

Choice choose_best(std::span<const std::vector<Estimate>> scores) {
    const auto whole = [](const Estimate& score) { return score.value; };
    Choice choice{.best = best_without(centred_scores(scores, whole), scores.size())};
    double count = 0;
    for (std::size_t first = 0; first < group_count; ++first) {
        const ScoreGrid choosing =
            centred_scores(scores, [&](const Estimate& score) { return half_of(score, first); });
        for (std::size_t seed = 0; seed < scores.size(); ++seed) {
            const Estimate& reported = scores[seed][choice.best];
            if (std::isnan(reported.value)) continue;
            const Estimate& chosen = scores[seed][best_without(choosing, seed)];
            choice.optimism += reported.value - half_of(chosen, first + (group_count / 2));
            ++count;
        }
    }
    // Where one checkpoint wins every time, the halves add up to the whole but for rounding.
    choice.optimism = std::abs(choice.optimism) > 1e-9 ? choice.optimism / count : 0;
    return choice;
}

SeedMean without_optimism(std::span<const Estimate> figures, std::span<const Estimate> scores,
                          double optimism) {
    SeedMean mean = mean_over(figures);
    if (optimism == 0 || mean.seeds == 0) return mean;
    const auto variance = [&](auto combine) {
        std::vector<Estimate> combined(figures.size());
        std::ranges::transform(figures, scores, combined.begin(), [&](auto& figure, auto& score) {
            return figure.with(score, combine);
        });
        return variance_of(mean_over(combined));
    };
    const double covariance = (variance(std::plus{}) - variance(std::minus{})) / 4;
    const double own = variance_of(mean_over(scores));
    const bool is_score =
        std::ranges::equal(figures, scores, {}, &Estimate::value, &Estimate::value);
    const double slope = is_score ? 1 : own > 0 ? std::clamp(covariance / own, -2.0, 2.0) : 0;
    mean.estimate = mean.estimate.with(Estimate::fixed(slope * optimism), std::minus{});
    return mean;
}

} // namespace rostrum::stats
