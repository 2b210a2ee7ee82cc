#include "stats/overlap.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <memory>
#include <numbers>

#include "stats/density.hpp"
#include "stats/mgeval_divergence.hpp"

namespace rostrum::stats {
namespace {

constexpr double cells_per_bandwidth = 8;
constexpr std::size_t curve_points = 96;
constexpr double curve_tail = 0.003;
/// The most of its jackknife variance that one overlap can truly lack.
constexpr double doubled_share = 2 / std::numbers::pi;
/// Errors of the correction cancel in a mean, so there a tight floor would only add bias.
constexpr double least_kept_in_mean = 0.2;

double scott_bandwidth(Distances& distances, float cap, double repeats = 1) {
    return distances.deviation(cap, repeats) * std::pow(distances.count() * repeats, -0.2);
}

/// How the two samples of one overlap are capped, smoothed and binned.
struct Smoothing {
    float cap = std::numeric_limits<float>::infinity();
    double within_bandwidth = 0;
    double between_bandwidth = 0;
    /// The bandwidth that the step of each histogram must resolve.
    double within_detail = 0;
    double between_detail = 0;

    [[nodiscard]] bool possible() const { return within_bandwidth > 0 && between_bandwidth > 0; }
};

Smoothing choose_smoothing(Distances& within, Distances& between, Method method) {
    Smoothing smoothing;
    if (method == Method::mgeval) {
        smoothing.within_bandwidth = scott_bandwidth(within, smoothing.cap, 2);
        smoothing.between_bandwidth = scott_bandwidth(between, smoothing.cap);
        // Its divergence reads the densities far into their tails, which takes finer cells.
        smoothing.within_detail = smoothing.within_bandwidth / 2;
        smoothing.between_detail = smoothing.between_bandwidth / 2;
        return smoothing;
    }
    smoothing.cap = shared_cap(within, between);
    const double shared =
        std::max(scott_bandwidth(within, smoothing.cap), scott_bandwidth(between, smoothing.cap));
    smoothing.within_bandwidth = smoothing.between_bandwidth = shared;
    smoothing.within_detail = smoothing.between_detail = shared;
    return smoothing;
}

/// Lets both overlaps read one histogram of the distances between the sets, which are half of
/// all pairs, if the finer of the two steps is not much too fine for the other.
bool share_between(Smoothing& first, Smoothing& second) {
    const double finer = std::min(first.between_detail, second.between_detail);
    const double coarser = std::max(first.between_detail, second.between_detail);
    if (!first.possible() || !second.possible() || first.cap != second.cap || coarser > 3 * finer) {
        return false;
    }
    for (Smoothing* smoothing : {&first, &second}) {
        smoothing->within_detail *= finer / smoothing->between_detail;
        smoothing->between_detail = finer;
    }
    return true;
}

std::shared_ptr<const Histogram> bin(const GroupedDistances& sample, float cap, double detail) {
    return std::make_shared<const Histogram>(sample.distances, cap, detail / cells_per_bandwidth,
                                             sample.groups ? &*sample.groups : nullptr);
}

Overlap constant_overlap(const Distances& within, const Distances& between,
                         const Smoothing& smoothing) {
    if (smoothing.within_bandwidth > 0 || smoothing.between_bandwidth > 0) {
        // With a bandwidth each, a single point overlaps no density and has none of its own.
        return {.area = Estimate::fixed(0), .term = Estimate::fixed(0), .constant = true};
    }
    const bool equal = within.alike(within.least(), between.least());
    return {.area = Estimate::fixed(equal ? 1 : 0),
            .term = Estimate::fixed(equal ? 1 : 0),
            .divergence = equal ? 0 : -std::log(divergence_epsilon),
            .constant = true};
}

/// The jackknife takes the size of a gap to vary as much as the gap. But the size of a normal gap
/// around 0 has 2/pi less variance, so intervals would be too wide between like sets (Efron and
/// Stein, 1981). That part is taken off, as far as noise explains the gap between the densities.
Estimate corrected(const Estimate& area, double loss_to_noise, double least_kept) {
    if (area.value >= 1) return area;
    const double explained = loss_to_noise / (1 - area.value);
    const double scale =
        std::sqrt(std::max(least_kept, 1 - (explained * explained * doubled_share)));
    return area.with(Estimate::fixed(area.value), [scale](double replicate, double value) {
        return value + (scale * (replicate - value));
    });
}

/// The two smoothed samples of one overlap.
struct Side {
    std::shared_ptr<const Histogram> within_bins;
    std::shared_ptr<const Histogram> between_bins;
    std::optional<Density> within;
    std::optional<Density> between;
};

Overlap measure_side(const GroupedDistances& within, const GroupedDistances& between,
                     const Smoothing& smoothing, Method method, Side& side) {
    if (!smoothing.possible()) {
        return constant_overlap(within.distances, between.distances, smoothing);
    }
    side.within_bins = bin(within, smoothing.cap, smoothing.within_detail);
    if (!side.between_bins) {
        side.between_bins = bin(between, smoothing.cap, smoothing.between_detail);
    }
    const Density& p = side.within.emplace(*side.within_bins, smoothing.within_bandwidth);
    const Density& q = side.between.emplace(*side.between_bins, smoothing.between_bandwidth);
    const Range own{within.distances.least(), within.distances.most()};
    const Range other{between.distances.least(), between.distances.most()};
    const Range range = method == Method::mgeval
                            ? Range{std::min(own.from, other.from), std::max(own.to, other.to)}
                            : Range{};
    Overlap result{.area = Estimate::fixed(overlap(p, q, range))};
    result.term = result.area;
    if (!within.groups) {
        return result;
    }
    result.divergence =
        method == Method::mgeval
            ? mgeval_divergence({side.within_bins.get(), smoothing.within_bandwidth, own},
                                {side.between_bins.get(), smoothing.between_bandwidth, other})
            : divergence(p, q);
    Density p_without = p;
    Density q_without = q;
    GapNoise noise;
    for (std::size_t group = 0; group < group_count; ++group) {
        p_without.leave_out(group);
        q_without.leave_out(group);
        result.area.replicates[group] = noise.add(p_without, q_without, range);
    }
    const double loss = noise.expected_loss();
    result.term = corrected(result.area, loss, least_kept_in_mean);
    result.area = corrected(result.area, loss, 1 - doubled_share);
    return result;
}

Curves draw(const Density& within_reference, const Density& within_candidate,
            const Density& between) {
    const std::array densities{&within_reference, &within_candidate, &between};
    Range shown{.from = std::numeric_limits<double>::infinity(), .to = 0};
    for (const Density* density : densities) {
        shown.from = std::min(shown.from, density->quantile(curve_tail));
        shown.to = std::max(shown.to, density->quantile(1 - curve_tail));
    }
    const Grid grid{.origin = shown.from,
                    .step = (shown.to - shown.from) / (curve_points - 1),
                    .size = curve_points};
    return {.grid = grid,
            .within_reference = within_reference.averaged_on(grid),
            .within_candidate = within_candidate.averaged_on(grid),
            .between = between.averaged_on(grid)};
}

} // namespace

Overlaps measure_overlaps(GroupedDistances& within_reference, GroupedDistances& within_candidate,
                          GroupedDistances& between, Method method) {
    Smoothing for_reference =
        choose_smoothing(within_reference.distances, between.distances, method);
    Smoothing for_candidate =
        choose_smoothing(within_candidate.distances, between.distances, method);
    const bool shared = share_between(for_reference, for_candidate);

    Overlaps result;
    Side reference;
    result.reference = measure_side(within_reference, between, for_reference, method, reference);
    Side candidate;
    candidate.between_bins = shared ? reference.between_bins : nullptr;
    result.candidate = measure_side(within_candidate, between, for_candidate, method, candidate);
    if (between.groups && reference.within && reference.between && candidate.within) {
        result.curves = draw(*reference.within, *candidate.within, *reference.between);
    }
    return result;
}

} // namespace rostrum::stats
