#include "stats/feature_comparison.hpp"

#include <algorithm>
#include <functional>

#include "stats/energy.hpp"

namespace rostrum::stats {
namespace {

/// The candidate's share of defined values over the reference's, at most 1.
Estimate coverage(const Sample& reference, const Sample& candidate) {
    const auto without = [&](std::size_t group) {
        const double needed = reference.defined_share(group);
        return needed > 0 ? std::min(1.0, candidate.defined_share(group) / needed) : 1;
    };
    Estimate result{.value = without(group_count)};
    for (std::size_t group = 0; group < group_count; ++group) {
        result.replicates[group] = without(group);
    }
    return result;
}

void rescale(Curves& curves, double unit) {
    curves.grid.origin *= unit;
    curves.grid.step *= unit;
    for (auto* curve : {&curves.within_reference, &curves.within_candidate, &curves.between}) {
        for (double& density : *curve) {
            density /= unit;
        }
    }
}

/// Relabelling is a fair test only of independent pieces, so one piece stands for each unit.
double p_value_of_units(const Sample& reference, const Sample& candidate, std::uint64_t seed) {
    const Rows real = reference.unit_rows;
    const Rows made = candidate.unit_rows;
    if (std::min(real.size(), made.size()) < min_defined) return undefined;
    const Frame frame(reference.width, real, made);
    const Points real_points(frame, real);
    const Points made_points(frame, made);
    const Distances within_reference(Pairs(real_points), frame.zero_below);
    const Distances within_candidate(Pairs(made_points), frame.zero_below);
    const Distances between(Pairs(real_points, made_points), frame.zero_below);
    return energy_p_value({&frame, real, made, &within_reference, &within_candidate, &between},
                          seed);
}

/// With no `test_seed`, stops at the score.
FeatureComparison compare_samples(const Sample& reference, const Sample& candidate, Method method,
                                  std::optional<std::uint64_t> test_seed) {
    FeatureComparison result;
    result.reference_defined = reference.rows.size();
    result.candidate_defined = candidate.rows.size();
    result.units = std::min(reference.unit_rows.size(), candidate.unit_rows.size());
    if (!result.measured()) {
        result.score = Estimate::fixed(result.reference_defined >= min_defined ? 0 : undefined);
        return result;
    }
    const Frame frame(reference.width, reference.rows, candidate.rows);
    const Points reference_points(frame, reference.rows);
    const Points candidate_points(frame, candidate.rows);
    // A tight set far from the reference keeps its own small distances only around its own centre.
    const Points candidate_alone(frame.around(candidate.rows), candidate.rows);
    const auto measure = [&](const Pairs& pairs, const Sample& rows, const Sample& columns) {
        const PairGroups groups{&rows.row_groups, &columns.row_groups};
        return GroupedDistances{Distances(pairs, frame.zero_below),
                                test_seed ? std::optional(groups) : std::nullopt};
    };
    auto within_reference = measure(Pairs(reference_points), reference, reference);
    auto within_candidate = measure(Pairs(candidate_alone), candidate, candidate);
    auto between = measure(Pairs(reference_points, candidate_points), reference, candidate);

    result.overlaps = measure_overlaps(within_reference, within_candidate, between, method);
    result.score =
        result.overlaps.reference.term.with(result.overlaps.candidate.term, std::ranges::min)
            .with(coverage(reference, candidate), std::multiplies{});
    if (!test_seed) {
        return result;
    }
    if (result.overlaps.curves) {
        rescale(*result.overlaps.curves, frame.unit);
    }
    const EnergyInput input{.frame = &frame,
                            .reference = reference.rows,
                            .candidate = candidate.rows,
                            .within_reference = &within_reference.distances,
                            .within_candidate = &within_candidate.distances,
                            .between = &between.distances};
    result.within_reference_mean = within_reference.distances.mean() * frame.unit;
    result.within_candidate_mean = within_candidate.distances.mean() * frame.unit;
    result.between_mean = between.distances.mean() * frame.unit;
    result.energy = input.energy() * frame.unit;
    const bool all_independent = reference.unit_rows.size() == reference.rows.size() &&
                                 candidate.unit_rows.size() == candidate.rows.size();
    result.p_value = all_independent ? energy_p_value(input, *test_seed)
                                     : p_value_of_units(reference, candidate, *test_seed);
    return result;
}

} // namespace

FeatureComparison compare_feature(const Sample& reference, const Sample& candidate, Method method,
                                  std::uint64_t seed) {
    return compare_samples(reference, candidate, method, seed);
}

double score_feature(const Sample& reference, const Sample& candidate, Method method) {
    return compare_samples(reference, candidate, method, std::nullopt).score.value;
}

} // namespace rostrum::stats
