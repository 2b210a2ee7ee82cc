#include "stats/seeds.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

namespace rostrum::stats {
namespace {

struct VariancePart {
    double variance;
    double freedom;
    /// What was taken off to get `variance`, which is as uncertain as the sum of both.
    double taken_off = 0;
};

/// Satterthwaite's degrees of freedom for a sum. A variance of few seeds is often far too small,
/// which would hide how few they are, so each part in turn is taken at its upper quartile.
double cautious_freedom(std::span<const VariancePart> parts) {
    double least = HUGE_VAL;
    for (const VariancePart& doubted : parts) {
        const double factor = doubted.freedom / chi_squared_quantile(doubted.freedom, 0.25);
        double sum = 0;
        double scatter = 0;
        for (const VariancePart& part : parts) {
            const double scale = &part == &doubted ? factor : 1;
            sum += scale * part.variance;
            scatter += std::pow(scale * (part.variance + part.taken_off), 2) / part.freedom;
        }
        least = std::min(least, sum * sum / scatter);
    }
    return std::max(least, std::ranges::min(parts, {}, &VariancePart::freedom).freedom);
}

} // namespace

SeedMean mean_over(std::span<const Estimate> seeds) {
    std::vector<Estimate> defined;
    std::ranges::copy_if(seeds, std::back_inserter(defined),
                         [](const Estimate& seed) { return !std::isnan(seed.value); });
    if (defined.empty()) return {};
    const auto count = static_cast<double>(defined.size());
    SeedMean mean{.estimate = Estimate::fixed(0), .seeds = defined.size()};
    for (const Estimate& seed : defined) mean.estimate = mean.estimate.with(seed, std::plus{});
    mean.estimate = mean.estimate.with(Estimate::fixed(count), std::divides{});
    if (defined.size() == 1) return mean;
    mean.spread.freedom = count - 1;
    for (const Estimate& seed : defined) {
        // The noise that all seeds share, such as the reference's, cancels here.
        const Estimate residual = seed.with(mean.estimate, std::minus{});
        mean.spread.variance += std::pow(residual.value, 2) / (count * (count - 1));
        mean.spread.sampled += std::pow(residual.standard_error(), 2) / (count * (count - 1));
    }
    return mean;
}

SeedSpread borrowed_spread(std::span<const SeedMean> systems) {
    SeedSpread pooled{.is_borrowed = true};
    for (const auto& [estimate, spread, seeds] : systems) {
        const double weight = spread.freedom * static_cast<double>(seeds);
        pooled.variance += weight * spread.variance;
        pooled.sampled += weight * spread.sampled;
        pooled.freedom += spread.freedom;
    }
    if (pooled.freedom == 0) return {};
    pooled.variance /= pooled.freedom;
    pooled.sampled /= pooled.freedom;
    return pooled;
}

Noise::Noise(const Estimate& estimate, std::size_t units, SeedSpread first, SeedSpread second)
    : sampling_error_(estimate.standard_error()), sampling_(JackknifeT(units)), all_(sampling_) {
    if (first.freedom == 0 && second.freedom == 0) return;
    const double shared = std::pow(sampling_error_, 2) - first.sampled - second.sampled;
    std::vector<VariancePart> parts{{first.variance, first.freedom},
                                    {second.variance, second.freedom}};
    if ((first.is_borrowed || second.is_borrowed) && first.freedom > 0 && second.freedom > 0)
        parts = {
            {first.variance + second.variance, first.is_borrowed ? first.freedom : second.freedom}};
    parts.push_back({shared, sampling_.freedom(), first.sampled + second.sampled});
    std::erase_if(parts, [](const VariancePart& part) { return !(part.variance > 1e-30); });
    if (parts.empty()) return;
    for (const VariancePart& part : parts) error_ += part.variance;
    error_ = std::sqrt(error_);
    all_ = StudentT(cautious_freedom(parts));
}

double Noise::margin() const {
    return std::max(sampling_.critical() * sampling_error_, all_.critical() * error_);
}

double Noise::p_value(double effect) const {
    return std::max(sampling_.p_value(effect, sampling_error_), all_.p_value(effect, error_));
}

} // namespace rostrum::stats
