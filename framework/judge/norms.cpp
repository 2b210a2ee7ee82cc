#include "judge/norms.hpp"

#include "stats/sample.hpp"

namespace rostrum::judge {
namespace {

/// The weight of a deviation to a metric's worse side is 1.
constexpr float either_side_weight = 0.8F;
constexpr float lesser_side_weight = 0.25F;
/// A piece may lie so many units to the lesser side, and gains by it. A loop lies farther.
constexpr float lesser_side_allowance = 1.5F;
constexpr float lesser_side_cap = 3;
constexpr float either_side_allowance = 0.5F;
/// Two collections of one style differ by about this many units.
constexpr float set_allowance = 0.15F;
/// A piece is an outlier in a column from the first deviation on, and fully so at the second.
constexpr float outlier_from = 2;
constexpr float outlier_at = 4;
/// The penalty if every piece were one.
constexpr float outlier_weight = 6;
/// A column that few real pieces define says little of the style, and below this share nothing.
constexpr float least_share = 0.12F;

/// Sums over the defined values of each column.
class ColumnMoments {
public:
    explicit ColumnMoments(std::size_t width) : counts_(width), sums_(width), squares_(width) {}

    /// `amounts` is 0 where the row has no value.
    void add(const Row& row, std::span<const float> amounts) {
        const float* values = row.seen->values.data();
        for (std::size_t i = 0; i < amounts.size(); ++i) {
            counts_[i] += std::isnan(values[i]) ? 0.0F : 1.0F;
            sums_[i] += amounts[i];
            squares_[i] += amounts[i] * amounts[i];
        }
    }
    float count(std::size_t i) const { return counts_[i]; }
    float mean(std::size_t i) const { return sums_[i] / std::max(counts_[i], 1.0F); }
    float variance(std::size_t i) const {
        return std::max(squares_[i] - sums_[i] * mean(i), 0.0F) / std::max(counts_[i] - 1, 1.0F);
    }
    float variance_of_mean(std::size_t i) const { return variance(i) / std::max(counts_[i], 1.0F); }

private:
    std::vector<float> counts_;
    std::vector<float> sums_;
    std::vector<float> squares_;
};

/// Nearly the same up to two units, and growing as the square root far out.
float compressed(float units) {
    return units / std::sqrt(std::sqrt(1 + units * units / 9));
}

/// Adds to each count, from 0 to 1, how clearly its deviation is one that real pieces seldom have.
void count_outliers(std::span<const float> deviations, std::span<float> counts) {
    for (std::size_t i = 0; i < counts.size(); ++i) {
        const float size = std::min(std::max(std::abs(deviations[i]), outlier_from), outlier_at);
        counts[i] += (size - outlier_from) / (outlier_at - outlier_from);
    }
}

bool is_mostly_free(const Rows& rows) {
    return 2 * std::ranges::count_if(rows.all, [](const Row& row) { return row.seen->is_free; }) >
           std::ssize(rows.all);
}

} // namespace

double score_for(double penalty) {
    return 1 / std::sqrt(1 + penalty / 4);
}

Norms::Norms(const Panel& panel, const Rows& reference, const Norms* whole)
    : panel_(&panel), is_free_(whole ? whole->is_free_ : is_mostly_free(reference)),
      centres_(panel.columns().size()), scales_(width()), above_(width()), below_(width()),
      signed_weights_(width()), usual_(width()), aspect_weights_(panel.aspects().size() + 1) {
    for (const Row& row : reference.all)
        log_quarters_ += std::log2(1 + static_cast<float>(row.seen->quarters)) /
                         static_cast<float>(reference.all.size());
    // An excerpt has fewer ways to show a fault, so one that it shows counts for more.
    if (whole)
        emphasis_ = std::clamp(std::exp2((whole->log_quarters_ - log_quarters_) / 2), 1.0F, 2.5F);
    const std::vector<float> spreads = find_centres_and_spreads(reference);
    for (std::size_t i = 0; i < width(); ++i) {
        if (usual_[i].share > 0) set_column(i, spreads[i], whole);
    }
    ColumnMoments moments(width());
    std::vector<float> own(width());
    std::vector<float> outliers(width());
    for (const Row& row : reference.all) {
        deviations(*row.seen, own);
        moments.add(row, own);
        count_outliers(own, outliers);
    }
    for (std::size_t i = 0; i < width(); ++i) {
        usual_[i].outliers = outliers[i];
        usual_[i].rows = moments.count(i);

        usual_[i].mean = moments.mean(i);
        usual_[i].variance = moments.variance(i);
        usual_[i].variance_of_mean = moments.variance_of_mean(i) * reference.redundancy();
    }
}

/// The first round finds the means and the second the spreads. The third holds values within three
/// spreads, so that a few odd pieces do not make room for any fault.
std::vector<float> Norms::find_centres_and_spreads(const Rows& reference) {
    const auto rows = static_cast<float>(reference.all.size());
    std::vector<float> spreads(width(), HUGE_VALF);
    std::vector<float> offsets(width());
    for (int round = 0; round < 3; ++round) {
        ColumnMoments moments(width());
        for (const Row& row : reference.all) {
            const float* values = row.seen->values.data();
            for (std::size_t i = 0; i < offsets.size(); ++i) {
                const float offset =
                    std::min(std::max(values[i] - centres_[i], -3 * spreads[i]), 3 * spreads[i]);
                offsets[i] = std::isnan(values[i]) ? 0.0F : offset;
            }
            moments.add(row, offsets);
        }
        for (std::size_t i = 0; i < width(); ++i) {
            centres_[i] += moments.mean(i);
            if (round > 0) spreads[i] = std::sqrt(moments.variance(i));
            const bool is_known =
                std::min<float>(moments.count(i), reference.units) >= stats::min_defined;
            const bool applies = !is_free_ || !panel_->columns()[i].counts_bars;
            const float share = (moments.count(i) / rows - least_share) / (1 - least_share);
            usual_[i].share = is_known && applies ? std::max(share, 0.0F) : 0;
        }
    }
    return spreads;
}

void Norms::set_column(std::size_t index, float spread, const Norms* whole) {
    const Column& column = panel_->columns()[index];
    ColumnNorm& usual = usual_[index];
    const float size = std::abs(centres_[index]);
    const float unit = std::hypot(spread, column.tolerance / 3);
    // A value that never varies and has no tolerance may move by a twentieth of itself.
    scales_[index] = 1 / (unit > 1e-6F * size ? unit : std::max(size / 20, 1e-3F));
    usual.tolerance = compressed(column.tolerance * scales_[index]);
    if (whole) usual.gain = std::clamp(whole->scales_[index] / scales_[index], 1.0F, 2.0F);
    const float weight = column.weight * usual.share;
    for (const int direction : {1, -1}) {
        Side& side = direction > 0 ? above_ : below_;
        const bool is_lesser = column.worse * direction < 0;
        const bool is_either = column.worse == 0;
        side.caps[index] = is_lesser ? lesser_side_cap : 100;
        side.weights[index] = weight * (is_lesser   ? lesser_side_weight
                                        : is_either ? either_side_weight
                                                    : 1);
        side.allowances[index] = std::max(usual.tolerance, is_lesser   ? lesser_side_allowance
                                                           : is_either ? either_side_allowance
                                                                       : 0);
    }
    signed_weights_[index] = weight * static_cast<float>(std::clamp(column.worse, -1, 1));
    aspect_weights_[column.aspect] += weight;
    aspect_weights_.back() += weight;
}

void Norms::deviations(const Observation& seen, std::span<float> out) const {
    const float* values = seen.values.data();
    for (std::size_t i = 0; i < out.size(); ++i) {
        const float units = std::isnan(values[i]) ? 0.0F : (values[i] - centres_[i]) * scales_[i];
        const float bounded = std::min(std::max(units, -below_.caps[i]), above_.caps[i]);
        out[i] = compressed(bounded);
    }
}

Observation Norms::blurred(const Observation& seen, Random& random) const {
    Observation copy{.values = seen.values};
    for (std::size_t i = 0; i < width(); ++i) {
        if (usual_[i].share == 0) continue;
        const bool is_defined = !std::isnan(seen.values[i]);
        const float spread = is_defined ? 0 : std::sqrt(usual_[i].variance) / scales_[i];
        const float tolerance = panel_->columns()[i].tolerance;
        const auto noise = static_cast<float>(2.5 * (random.uniform() - random.uniform()));
        copy.values[i] = (is_defined ? seen.values[i] : centres_[i]) +
                         noise * std::sqrt(tolerance * tolerance + spread * spread);
    }
    return copy;
}

void Norms::score_piece(std::span<float> deviations, std::span<double> scores) const {
    // The mean cost at which a piece scores a half. A real piece's is about a quarter of that.
    constexpr double halving_cost = 10;
    const std::span<float> costs = deviations;
    for (std::size_t i = 0; i < costs.size(); ++i) {
        const float up = std::max(deviations[i] - above_.allowances[i], 0.0F);
        const float down = std::max(-deviations[i] - below_.allowances[i], 0.0F);
        const float lean = std::max(signed_weights_[i] * deviations[i] +
                                        std::abs(signed_weights_[i]) * lesser_side_allowance,
                                    0.0F);
        costs[i] = 2 * lean + above_.weights[i] * up * up + below_.weights[i] * down * down;
    }
    std::ranges::fill(scores, 0);
    for (std::size_t i = 0; i < costs.size(); ++i) scores[panel_->columns()[i].aspect] += costs[i];
    // The overall cost is the root mean square of the aspects', so that the worst counts most.
    double squares = 0;
    for (std::size_t aspect = 0; aspect + 1 < scores.size(); ++aspect) {
        const double cost = scores[aspect] /= aspect_weights_[aspect] * halving_cost;
        if (aspect_weights_[aspect] > 0) squares += aspect_weights_[aspect] * cost * cost;
    }
    scores.back() = std::sqrt(squares / aspect_weights_.back());
    for (double& cost : scores) cost = 1 / (1 + cost * cost);
}

Distance Norms::distance_of(const Rows& rows) const {
    Distance distance{.piece_scores = std::vector<double>(aspect_weights_.size())};
    const auto count = static_cast<float>(std::max<std::size_t>(rows.all.size(), 1));
    ColumnMoments moments(width());
    std::vector<float> own(width());
    std::vector<float> outliers(width());
    std::vector<double> scores(aspect_weights_.size());
    for (const Row& row : rows.all) {
        deviations(*row.seen, own);
        moments.add(row, own);
        count_outliers(own, outliers);
        score_piece(own, scores);
        for (std::size_t i = 0; i < scores.size(); ++i)
            distance.piece_scores[i] += scores[i] / count;
    }
    double variance = 0;
    double real_variance = 0;
    double weights = 0;
    for (std::size_t i = 0; i < width(); ++i) {
        const ColumnNorm& usual = usual_[i];
        Distance::Gap& gap = distance.gaps.emplace_back();
        gap.coverage = std::min(usual.share, moments.count(i) / count);
        if (gap.coverage == 0) continue;
        gap.shift = moments.mean(i) - usual.mean;
        const float excess =
            std::max(std::abs(gap.shift) - std::max(usual.tolerance, set_allowance), 0.0F);
        // Noise is taken off the square, which leaves a clear shift nearly whole.
        const float noise =
            3 * (moments.variance_of_mean(i) * rows.redundancy() + usual.variance_of_mean);
        const float weight =
            gap.coverage / usual.share * (gap.shift > 0 ? above_ : below_).weights[i];
        distance.misfit += weight * usual.gain * std::abs(gap.shift);
        weights += weight;
        // The square of a mean hardly moves for a gross fault in some of the pieces.
        const float pooled =
            (outliers[i] + usual.outliers + 1) / (moments.count(i) + usual.rows + 2);
        const float chance = 2 * std::sqrt(pooled * (1 - pooled) *
                                           (rows.redundancy() / moments.count(i) + 1 / usual.rows));
        const float more_outliers =
            outliers[i] / moments.count(i) - usual.outliers / usual.rows - chance;
        gap.penalty = emphasis_ * weight *
                      std::max({usual.gain * usual.gain * (excess * excess - noise),
                                outlier_weight * more_outliers, 0.0F});
        const double part = moments.count(i) > 1 ? gap.coverage * panel_->columns()[i].weight : 0;
        variance += part * moments.variance(i);
        real_variance += part * usual.variance;
    }
    distance.misfit = weights > 0 ? distance.misfit / weights : HUGE_VAL;
    if (real_variance > 0.1) distance.spread = std::sqrt(variance / real_variance);
    return distance;
}

} // namespace rostrum::judge
