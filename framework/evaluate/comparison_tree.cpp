#include "evaluate/comparison_tree.hpp"

#include <fmt/format.h>

namespace rostrum::evaluate {
namespace {

/// For a figure that lies between 0 and 1.
Value share_interval(const stats::Estimate& estimate, std::size_t pieces) {
    if (std::isnan(estimate.value)) return {};
    const double margin = stats::JackknifeT(pieces).margin(estimate);
    return std::vector{std::max(0.0, estimate.value - margin),
                       std::min(1.0, estimate.value + margin)};
}

/// Four digits of the peak are more than a drawing shows, and keep the file small.
std::vector<double> rounded(std::vector<double> curve) {
    const double peak = std::ranges::max(curve);
    if (peak <= 0) return curve;
    const double scale = std::pow(10.0, 3 - std::floor(std::log10(peak)));
    for (double& density : curve) density = std::round(density * scale) / scale;
    return curve;
}

Value density_tree(const stats::Curves& curves) {
    return Value::object({{"from", curves.grid.origin},
                          {"to", curves.grid.at(curves.grid.size - 1)},
                          {"intra_reference", rounded(curves.within_reference)},
                          {"intra_candidate", rounded(curves.within_candidate)},
                          {"inter", rounded(curves.between)}});
}

std::string note_on(const stats::FeatureComparison& compared) {
    if (!compared.measured()) {
        return fmt::format("Statistics need {} defined values on each side; the reference has {} "
                           "and the candidate {}. The feature {} the score.",
                           stats::min_defined, compared.reference_defined,
                           compared.candidate_defined,
                           std::isnan(compared.score.value) ? "is left out of" : "counts 0 in");
    }
    if (!compared.overlaps.reference.constant && !compared.overlaps.candidate.constant) return {};
    if (compared.between_mean == 0) return "The feature is the same in every piece of both sets.";
    return "Some of the distances are all equal, so they have no density, and overlap fully or "
           "not at all.";
}

Value feature_tree(const stats::FeatureComparison& compared, bool with_density) {
    const auto& [reference, candidate, curves] = compared.overlaps;
    const std::size_t pieces = std::min(compared.reference_defined, compared.candidate_defined);
    Value tree = Value::object({{"oa", reference.area.value},
                                {"kld", reference.divergence},
                                {"oa_interval", share_interval(reference.area, pieces)},
                                {"candidate_oa", candidate.area.value},
                                {"candidate_kld", candidate.divergence},
                                {"candidate_oa_interval", share_interval(candidate.area, pieces)},
                                {"score", compared.score.value},
                                {"intra_reference_mean", compared.within_reference_mean},
                                {"intra_candidate_mean", compared.within_candidate_mean},
                                {"inter_mean", compared.between_mean},
                                {"energy", compared.energy},
                                {"p_value", compared.p_value},
                                {"p_adjusted", compared.p_adjusted}});
    if (const std::string note = note_on(compared); !note.empty()) tree["note"] = note;
    if (with_density && curves) tree["density"] = density_tree(*curves);
    return tree;
}

Value notes_on(const stats::SetComparison& comparison) {
    Value notes = Value::list();
    if (comparison.features.empty()) {
        notes.push_back("There is no score, since no metric of single pieces was chosen.");
    } else if (std::isnan(comparison.score.value)) {
        notes.push_back(fmt::format("There is no score: no feature is defined for {} pieces of "
                                    "the reference.",
                                    stats::min_defined));
    } else if (!comparison.measured()) {
        notes.push_back(fmt::format("The score is 0 and has no interval: no feature is defined "
                                    "for {} pieces of the candidate.",
                                    stats::min_defined));
    } else if (std::isnan(comparison.ceiling.score)) {
        notes.push_back(fmt::format("There is no ceiling: the reference is too small to split "
                                    "into two sets with {} defined values each.",
                                    stats::min_defined));
    }
    return notes;
}

} // namespace

void add_statistics(Value& tree, const stats::SetComparison& comparison, const Features& features,
                    bool with_densities) {
    tree["score"] = comparison.score.value;
    tree["score_interval"] =
        comparison.measured() ? share_interval(comparison.score, comparison.pieces) : Value();
    tree["ceiling"] = comparison.ceiling.score;
    tree["ceiling_sizes"] = Value::list({comparison.ceiling.part, comparison.ceiling.rest});
    tree["notes"] = notes_on(comparison);
    Value& each = tree["features"] = Value::object();
    for (std::size_t i = 0; i < comparison.features.size(); ++i)
        each[features.all()[i].label] = feature_tree(comparison.features[i], with_densities);
}

} // namespace rostrum::evaluate
