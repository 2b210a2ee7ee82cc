#include "evaluate/comparison.hpp"

#include <results/wording.hpp>

#include <algorithm>

namespace rostrum::evaluate {
namespace {

namespace wording = results::wording;

constexpr std::size_t most_departures = 3;
/// Below this, missing values cost a feature more than its overlap is likely to.
constexpr double poor_coverage = 0.75;

/// Four digits of the peak are more than a drawing shows, and keep the file small.
std::vector<double> rounded(std::vector<double> curve) {
    const double peak = std::ranges::max(curve);
    if (peak <= 0) return curve;
    const double scale = std::pow(10.0, 3 - std::floor(std::log10(peak)));
    for (double& density : curve) density = std::round(density * scale) / scale;
    return curve;
}

results::Densities describe_densities(const stats::Curves& curves) {
    return {.from = curves.grid.origin,
            .to = curves.grid.at(curves.grid.size - 1),
            .intra_reference = rounded(curves.within_reference),
            .intra_candidate = rounded(curves.within_candidate),
            .inter = rounded(curves.between)};
}

std::optional<std::string> note_on(const stats::FeatureComparison& compared) {
    if (!compared.measured()) {
        return wording::too_few_values(stats::min_defined, compared.reference_defined,
                                       compared.candidate_defined,
                                       !std::isnan(compared.score.value));
    }
    if (!compared.overlaps.reference.constant && !compared.overlaps.candidate.constant) return {};
    return wording::constant_feature(compared.between_mean == 0);
}

results::FeatureStatistics describe_statistics(const stats::FeatureComparison& compared,
                                               bool with_density) {
    const auto& [reference, candidate, curves] = compared.overlaps;
    return {.oa = reference.area.value,
            .kld = reference.divergence,
            .oa_interval = share_interval(reference.area, compared.units),
            .candidate_oa = candidate.area.value,
            .candidate_kld = candidate.divergence,
            .candidate_oa_interval = share_interval(candidate.area, compared.units),
            .score = compared.score.value,
            .intra_reference_mean = compared.within_reference_mean,
            .intra_candidate_mean = compared.within_candidate_mean,
            .inter_mean = compared.between_mean,
            .energy = compared.energy,
            .p_value = compared.p_value,
            .p_adjusted = compared.p_adjusted,
            .note = note_on(compared),
            .density =
                with_density && curves ? std::optional(describe_densities(*curves)) : std::nullopt};
}

double smaller_overlap(const stats::FeatureComparison& compared) {
    return std::min(compared.overlaps.reference.area.value, compared.overlaps.candidate.area.value);
}

bool is_often_undefined(const stats::FeatureComparison& compared) {
    return !compared.measured() || compared.score.value < poor_coverage * smaller_overlap(compared);
}

/// The places of the features that differ beyond noise, worst first.
std::vector<std::size_t> departing_features(const stats::SetComparison& figures) {
    std::vector<std::size_t> departing;
    for (std::size_t i = 0; i < figures.features.size(); ++i) {
        const stats::FeatureComparison& compared = figures.features[i];
        if (std::isnan(compared.score.value) || figures.units == 0) continue;
        if (compared.p_adjusted < stats::significance || is_often_undefined(compared))
            departing.push_back(i);
    }
    std::ranges::stable_sort(departing, {},
                             [&](std::size_t i) { return figures.features[i].score.value; });
    departing.resize(std::min(departing.size(), most_departures));
    return departing;
}

std::optional<wording::Gap> gap_in(const results::Comparison& comparison,
                                   const results::Set& reference, std::size_t units) {
    if (reference.empty == reference.pieces) return wording::Gap::no_notes;
    if (std::isnan(comparison.score)) {
        return comparison.features.empty() && !comparison.aspects ? wording::Gap::no_metrics
                                                                  : wording::Gap::reference_values;
    }
    if (units == 0) return wording::Gap::candidate_values;
    if (units == 1) return wording::Gap::one_origin;
    if (std::isnan(comparison.ceiling)) return wording::Gap::small_reference;
    return std::nullopt;
}

} // namespace

results::Interval share_interval(const stats::Estimate& estimate, std::size_t units) {
    if (std::isnan(estimate.value) || units < 2) return {};
    const double margin = stats::JackknifeT(units).margin(estimate);
    return {std::max(0.0, estimate.value - margin), std::min(1.0, estimate.value + margin)};
}

results::Comparison describe_comparison(const results::Set& reference,
                                        const results::Set& candidate,
                                        std::span<const results::FeatureDescription> features,
                                        const stats::SetComparison& figures, bool with_densities) {
    results::Comparison comparison;
    comparison.reference = reference.name;
    comparison.candidate = candidate.name;
    comparison.valid_share = candidate.valid_share;
    for (std::size_t i = 0; i < figures.features.size(); ++i) {
        comparison.features.emplace_back(features[i].name,
                                         describe_statistics(figures.features[i], with_densities));
    }
    for (const std::size_t i : departing_features(figures)) {
        const stats::FeatureComparison& compared = figures.features[i];
        const results::FeatureSummary& made = candidate.features[i].second;
        comparison.departures.push_back(
            {.feature = features[i].name,
             .overlap = compared.measured() ? smaller_overlap(compared) : 0,
             .text = is_often_undefined(compared)
                         ? wording::often_undefined(features[i].name, made.undefined,
                                                    made.undefined + made.defined)
                         : wording::departure(features[i], reference.features[i].second.mean,
                                              made.mean, comparison.features[i].second)});
    }
    return comparison;
}

void add_score(results::Comparison& comparison, const results::Set& reference,
               const stats::SetScore& score) {
    comparison.score = score.score.value;
    comparison.score_interval = share_interval(score.score, score.units);
    comparison.ceiling = score.ceiling.score;
    comparison.ceiling_sizes = {score.ceiling.part, score.ceiling.rest};
    if (const auto gap = gap_in(comparison, reference, score.units)) {
        comparison.notes.insert(comparison.notes.begin(),
                                wording::missing_figure(*gap, stats::min_defined));
    }
}

} // namespace rostrum::evaluate
