#include "evaluate/departures.hpp"

#include <fmt/format.h>

#include <map>
#include <ranges>

namespace rostrum::evaluate {
namespace {

constexpr std::size_t most_departures = 3;
/// Below this, missing values cost a feature more than its overlap is likely to.
constexpr double poor_coverage = 0.75;

std::string figure(double value) {
    return std::abs(value) >= 100 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

std::string entry_name(const registry::Metric& metric, std::size_t entry) {
    const std::size_t columns = metric.columns().size();
    if (metric.rows().empty()) return metric.columns()[entry];
    return fmt::format("{} to {}", metric.rows()[entry / columns],
                       metric.columns()[entry % columns]);
}

double smaller_overlap(const stats::FeatureComparison& compared) {
    return std::min(compared.overlaps.reference.area.value, compared.overlaps.candidate.area.value);
}

bool is_often_undefined(const stats::FeatureComparison& compared) {
    return !compared.measured() || compared.score.value < poor_coverage * smaller_overlap(compared);
}

/// Tells of the mean or of the spread, whichever has moved more.
std::string difference_text(const Feature& feature, const std::vector<double>& real,
                            const std::vector<double>& made,
                            const stats::FeatureComparison& compared) {
    double squared_shift = 0;
    std::size_t most = 0;
    for (std::size_t entry = 0; entry < real.size(); ++entry) {
        const double shift = std::abs(made[entry] - real[entry]);
        squared_shift += shift * shift;
        if (shift > std::abs(made[most] - real[most])) most = entry;
    }
    const double widening = compared.within_candidate_mean - compared.within_reference_mean;
    if (widening * widening > squared_shift) {
        return fmt::format("varies {} from piece to piece: a mean distance of {}, against {}",
                           widening > 0 ? "more" : "less", figure(compared.within_candidate_mean),
                           figure(compared.within_reference_mean));
    }
    const registry::Metric& metric = feature.metric;
    const bool is_number = metric.columns().empty();
    const std::string& unit = metric.manifest().unit;
    return fmt::format("is {}{}: {}{} on average, against {}",
                       made[most] > real[most] ? "higher" : "lower",
                       is_number ? "" : " at " + entry_name(metric, most), figure(made[most]),
                       is_number && !unit.empty() ? " " + unit : "", figure(real[most]));
}

std::string spoken(std::string label) {
    std::ranges::replace(label, '_', ' ');
    return label;
}

} // namespace

Value departures(const Features& features, const Measurements& reference,
                 const Measurements& candidate, const stats::SetComparison& comparison) {
    std::multimap<double, std::size_t> worst;
    for (std::size_t i = 0; i < comparison.features.size(); ++i) {
        const stats::FeatureComparison& compared = comparison.features[i];
        if (std::isnan(compared.score.value) || !comparison.measured()) continue;
        if (compared.p_adjusted < stats::significance || is_often_undefined(compared))
            worst.emplace(compared.score.value, i);
    }
    Value list = Value::list();
    for (const auto& [score, i] : worst | std::views::take(most_departures)) {
        const Feature& feature = features.all()[i];
        const stats::FeatureComparison& compared = comparison.features[i];
        const std::size_t pieces = candidate.table[i].pieces();
        const std::string text =
            is_often_undefined(compared)
                ? fmt::format("Its {} is undefined for {} of {} pieces.", spoken(feature.label),
                              pieces - compared.candidate_defined, pieces)
                : fmt::format("Its {} {} in the reference.", spoken(feature.label),
                              difference_text(feature, reference.moments[i].mean(),
                                              candidate.moments[i].mean(), compared));
        list.push_back(
            Value::object({{"feature", feature.label},
                           {"overlap", compared.measured() ? smaller_overlap(compared) : 0},
                           {"text", text}}));
    }
    return list;
}

} // namespace rostrum::evaluate
