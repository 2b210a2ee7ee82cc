#include "judge/baseline.hpp"

#include "judge/diversity.hpp"

#include <rostrum/random.hpp>

#include <numeric>

namespace rostrum::judge {

Baseline::Baseline(const Panel& panel, std::vector<HeardPiece> pieces, std::uint64_t seed,
                   const Baseline* whole)
    : panel_(&panel), whole_(whole ? &whole->norms_ : nullptr), seed_(seed),
      pieces_(std::move(pieces)), rows_(pieces_, seed), norms_(panel, rows_, whole_),
      twins_(twin_share(norms_, rows_)) {}

std::vector<double> Baseline::scores(const Norms& norms, const Rows& candidate,
                                     double excess_twins) const {
    const Distance distance = norms.distance_of(candidate);
    std::vector<double> scores = distance.piece_scores;
    std::vector<double> penalties(scores.size());
    std::vector<bool> is_measured(scores.size());
    for (std::size_t i = 0; i < norms.width(); ++i) {
        const std::size_t aspect = panel_->columns()[i].aspect;
        penalties[aspect] += distance.gaps[i].penalty;
        if (distance.gaps[i].coverage > 0) is_measured[aspect] = is_measured.back() = true;
    }
    penalties.back() = std::reduce(penalties.begin(), penalties.end(),
                                   sameness_penalty(excess_twins, distance.spread));
    for (std::size_t i = 0; i < scores.size(); ++i)
        scores[i] = is_measured[i] ? scores[i] * score_for(penalties[i]) : stats::undefined;
    return scores;
}

stats::Estimate Baseline::excess_twins(const Rows& candidate) const {
    return twin_share(norms_, candidate).with(twins_, std::minus());
}

std::vector<stats::Estimate> Baseline::estimates(const Rows& candidate,
                                                 const stats::Estimate& excess_twins) const {
    std::call_once(has_replicates_, [&] {
        for (std::size_t group = 0; group < stats::group_count; ++group)
            replicates_.emplace_back(*panel_, rows_.without(group), whole_);
    });
    std::vector<stats::Estimate> estimates;
    for (const double score : scores(norms_, candidate, excess_twins.value))
        estimates.push_back(stats::Estimate::fixed(score));
    for (std::size_t group = 0; group < stats::group_count; ++group) {
        const auto replicate =
            scores(replicates_[group], candidate.without(group), excess_twins.replicates[group]);
        for (std::size_t i = 0; i < estimates.size(); ++i) {
            if (!std::isnan(replicate[i])) estimates[i].replicates[group] = replicate[i];
        }
    }
    return estimates;
}

std::vector<double> Baseline::ceilings(std::size_t units) const {
    const std::scoped_lock lock(mutex_);
    const auto [known, is_new] = ceilings_.try_emplace(units, panel_->aspects().size() + 1);
    std::vector<double>& means = known->second;
    if (!is_new) return means;
    // Small sets give noisy scores and cost little, so they are drawn more often.
    const std::size_t draws = std::clamp<std::size_t>(
        2000 / std::max<std::size_t>(std::min(units, rows_.units), 1), 4, 40);
    std::vector<double> counts(means.size());
    for (std::size_t draw = 0; draw < draws; ++draw) {
        const Norms norms(*panel_, rows_.resampled(rows_.units, mix_seed(seed_, 2 * draw)), whole_);
        const auto drawn = scores(norms, rows_.resampled(units, mix_seed(seed_, 2 * draw + 1)), 0);
        for (std::size_t i = 0; i < means.size(); ++i) {
            if (!std::isnan(drawn[i])) means[i] += (drawn[i] - means[i]) / ++counts[i];
        }
    }
    for (std::size_t i = 0; i < means.size(); ++i)
        means[i] = counts[i] > 0 ? means[i] : stats::undefined;
    return means;
}

std::vector<std::vector<double>> Baseline::score_pieces(std::span<const HeardPiece> pieces) const {
    std::vector<double> own(panel_->aspects().size() + 1);
    std::vector<float> deviations(norms_.width());
    for (std::size_t i = 0; i < own.size(); ++i)
        own[i] = norms_.has_aspect(i) ? 0 : stats::undefined;
    std::vector<std::vector<double>> means(pieces.size(), own);
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
        const auto& excerpts = pieces[piece].excerpts;
        for (const Observation& excerpt : excerpts) {
            norms_.deviations(excerpt, deviations);
            norms_.score_piece(deviations, own);
            for (std::size_t i = 0; i < own.size(); ++i)
                means[piece][i] += own[i] / static_cast<double>(excerpts.size());
        }
    }
    return means;
}

} // namespace rostrum::judge
