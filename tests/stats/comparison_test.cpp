#include <algorithm>
#include <numbers>
#include <numeric>

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "runtime/parallel.hpp"
#include "stats/density.hpp"
#include "tables.hpp"

namespace rostrum::stats::testing {
namespace {

using Numbers = std::vector<double>;

// The definitions written out plainly, in double precision and without binning.
Numbers plain_distances(const Column& a, const Column& b) {
    Numbers distances;
    for (std::size_t i = 0; i < a.pieces(); ++i) {
        for (std::size_t j = &a == &b ? i + 1 : 0; j < b.pieces(); ++j) {
            double squares = 0;
            for (std::size_t k = 0; k < a.width; ++k) {
                squares += std::pow(a.row(i)[k] - b.row(j)[k], 2);
            }
            distances.push_back(std::sqrt(squares));
        }
    }
    std::ranges::sort(distances);
    return distances;
}

double plain_mean(const Numbers& values) {
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

double plain_percentile(const Numbers& sorted) {
    const double rank = 0.9 * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(rank);
    return std::lerp(sorted[below], sorted[below + 1], rank - std::floor(rank));
}

double plain_bandwidth(const Numbers& values) {
    const double mean = plain_mean(values);
    const auto n = static_cast<double>(values.size());
    double scatter = 0;
    for (const double value : values) {
        scatter += (value - mean) * (value - mean);
    }
    return std::sqrt(scatter / (n - 1)) * std::pow(n, -0.2);
}

double plain_density(const Numbers& sorted, double bandwidth, double x) {
    double sum = 0;
    for (const double value : std::span(std::ranges::lower_bound(sorted, x - (7 * bandwidth)),
                                        std::ranges::lower_bound(sorted, x + (7 * bandwidth)))) {
        sum += std::exp(-(x - value) * (x - value) / (2 * bandwidth * bandwidth));
    }
    return sum / (static_cast<double>(sorted.size()) * bandwidth * std::sqrt(2 * std::numbers::pi));
}

void expect_plain_overlap(const Overlap& actual, Numbers within, Numbers between) {
    const double cap = 10 * std::max(plain_percentile(within), plain_percentile(between));
    for (Numbers* sample : {&within, &between}) {
        for (double& value : *sample) {
            value = cap > 0 ? std::min(value, cap) : value;
        }
    }
    const double bandwidth = std::max(plain_bandwidth(within), plain_bandwidth(between));
    const double step = bandwidth / 10;
    const double from = std::min(within.front(), between.front()) - (7 * bandwidth);
    const double to = std::max(within.back(), between.back()) + (7 * bandwidth);
    double area = 0;
    double kld = 0;
    for (int i = 0; from + (i * step) < to; ++i) {
        const double p = plain_density(within, bandwidth, from + (i * step));
        const double q = plain_density(between, bandwidth, from + (i * step));
        area += std::min(p, q) * step;
        kld += p > 0 ? p * std::log(p / (((1 - 1e-6) * q) + (1e-6 * p))) * step : 0;
    }
    EXPECT_NEAR(actual.area.value, area, 0.002);
    EXPECT_NEAR(actual.divergence, kld, std::max(0.002, 0.02 * kld));
}

void expect_plain_figures(const Column& reference, const Column& candidate) {
    const FeatureComparison actual = compared(reference, candidate);
    const Numbers real = plain_distances(reference, reference);
    const Numbers made = plain_distances(candidate, candidate);
    const Numbers between = plain_distances(reference, candidate);
    EXPECT_NEAR(actual.within_reference_mean, plain_mean(real), 1e-5 * plain_mean(real));
    EXPECT_NEAR(actual.within_candidate_mean, plain_mean(made), 1e-5 * plain_mean(made));
    EXPECT_NEAR(actual.between_mean, plain_mean(between), 1e-5 * plain_mean(between));
    EXPECT_NEAR(actual.energy, (2 * plain_mean(between)) - plain_mean(real) - plain_mean(made),
                4e-5 * plain_mean(between));
    expect_plain_overlap(actual.overlaps.reference, real, between);
    expect_plain_overlap(actual.overlaps.candidate, made, between);
}

TEST(Comparison, MeansAndEnergyWorkedOnPaper) {
    const FeatureComparison result = compared(scalars({0, 1, 3}), scalars({2, 2, 6}));
    EXPECT_DOUBLE_EQ(result.within_reference_mean, (1 + 3 + 2) / 3.0);
    EXPECT_DOUBLE_EQ(result.within_candidate_mean, (0 + 4 + 4) / 3.0);
    EXPECT_DOUBLE_EQ(result.between_mean, (10 + 7 + 5) / 9.0);
    EXPECT_NEAR(result.energy, 2.0 / 9, 1e-12);
}

TEST(Comparison, FollowsTheDefinitionsOnEveryInstructionSet) {
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        Random random(1);
        const Table reference = music_like(37, random);
        const Table candidate = music_like(70, random, 0.8);
        for (std::size_t feature = 0; feature < reference.size(); ++feature) {
            expect_plain_figures(reference[feature], candidate[feature]);
        }
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST(Comparison, FollowsTheDefinitionsAcrossPanels) {
    Random random(2);
    const auto draw = [&] { return normal(random); };
    expect_plain_figures(drawn(9, 3, draw), drawn(515, 3, draw));
}

TEST(Comparison, FollowsTheDefinitionsOnAwkwardValues) {
    Random random(3);
    const auto around = [&](double centre, double spread) {
        return drawn(40, 1, [&] { return centre + (spread * normal(random)); });
    };
    Column with_outlier = around(2, 1);
    with_outlier.values[7] = 1e6;
    expect_plain_figures(around(0, 1), with_outlier);
    expect_plain_figures(with_outlier, around(0, 1));
    expect_plain_figures(around(1e6, 1), around(1e6, 2));
    expect_plain_figures(around(0, 1e-30), around(0, 3e-30));
    expect_plain_figures(around(0, 1e30), around(1e30, 1e30));
    expect_plain_figures(around(0, 1), around(1000, 0.001));
    expect_plain_figures(around(0, 1), around(0.5, 0));
    Column nearly_constant = around(5, 0);
    nearly_constant.values[3] = 6;
    expect_plain_figures(nearly_constant, Column(nearly_constant));
    for (int trial = 0; trial < 20; ++trial) {
        const auto draw = [&] { return normal(random); };
        expect_plain_figures(drawn(3, 2, draw), drawn(3 + random.below(4), 2, draw));
    }
}

TEST(Comparison, EqualConstantsOverlapFully) {
    const FeatureComparison result =
        compared(scalars({0.3, 0.1 + 0.2, 0.3}), scalars({0.3, 0.3, 0.3}));
    EXPECT_EQ(result.overlaps.reference.area.value, 1);
    EXPECT_EQ(result.overlaps.reference.divergence, 0);
    EXPECT_EQ(result.energy, 0);
    EXPECT_EQ(result.p_value, 1);
    EXPECT_EQ(compared(scalars(Numbers(99, 0)), scalars(Numbers(99, 0))).p_value, 1);
}

TEST(Comparison, DifferentConstantsDoNotOverlap) {
    for (const std::size_t pieces : {10U, 99U}) {
        const auto result = compared(scalars(Numbers(pieces, 1)), scalars(Numbers(pieces, 2)));
        EXPECT_EQ(result.overlaps.candidate.area.value, 0);
        EXPECT_DOUBLE_EQ(result.overlaps.candidate.divergence, std::log(1e6));
        EXPECT_LT(result.p_value, 0.001);
    }
}

TEST(Comparison, UndefinedValuesAreLeftOutAndCost) {
    const FeatureComparison whole = compared(scalars({1, 2, 4, 8}), scalars({1, 3, 7}));
    const FeatureComparison half =
        compared(scalars({1, 2, 4, 8}), scalars({1, undefined, 3, undefined, undefined, 7}));
    EXPECT_DOUBLE_EQ(half.between_mean, whole.between_mean);
    EXPECT_NEAR(half.score.value, whole.score.value / 2, 1e-6);
}

TEST(Comparison, ANullFeatureCountsZeroOnlyIfTheCandidateFallsShort) {
    const Column full = scalars({5, 5, 5});
    const Column sparse = scalars({5, 5, undefined});
    EXPECT_EQ(compared(Table{full, full}, Table{full, sparse}).score.value, 0.5);
    EXPECT_EQ(compared(Table{full, sparse}, Table{full, full}).score.value, 1);
    EXPECT_EQ(compared(Table{full, sparse}, Table{full, sparse}).score.value, 1);
    EXPECT_TRUE(std::isnan(compared(Table{sparse}, Table{full}).score.value));
}

TEST(Comparison, OneTuneRepeatedScoresLow) {
    Random random(4);
    const auto result = compared(drawn(200, 12, [&] { return random.uniform(); }),
                                 drawn(200, 12, [] { return 0.4; }));
    EXPECT_LT(result.score.value, 0.05);
}

TEST(Comparison, AReplicateIsTheFigureWithoutItsGroup) {
    Random random(5);
    const Column column = drawn(90, 4, [&] { return normal(random); });
    const auto order = shuffled_order(column.pieces(), 0);
    const Sample sample(column, order);
    const Frame frame(column.width, sample.rows, sample.rows);
    const PairGroups groups{&sample.row_groups, &sample.row_groups};
    constexpr std::size_t group = 7;
    auto rest = sample.rows;
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(sample.row_groups[group]),
               rest.begin() + static_cast<std::ptrdiff_t>(sample.row_groups[group + 1]));
    const std::array all{Points(frame, sample.rows), Points(frame, sample.rows)};
    const std::array some{Points(frame, rest), Points(frame, rest)};
    for (const std::size_t second : {0U, 1U}) {
        const Histogram whole(Distances(Pairs(all[0], all[second]), 0), 100, 1.0 / 64, &groups);
        const Histogram part(Distances(Pairs(some[0], some[second]), 0), 100, 1.0 / 64, nullptr);
        Density left_out(whole, 0.125);
        left_out.leave_out(group);
        EXPECT_NEAR(overlap(left_out, Density(part, 0.125)), 1, 1e-5);
        EXPECT_LT(overlap(left_out, Density(whole, 0.125)), 0.999);
    }
}

TEST(Comparison, ThreadsAndOtherCandidatesChangeNothing) {
    Random random(6);
    const Table reference = music_like(120, random);
    const Table first = music_like(30, random);
    const Table second = music_like(80, random, 0.3);
    const std::array both{&first, &second};
    const SetComparison together = compare_sets(reference, both, {})[1];
    const auto one_thread = runtime::limit_threads(1);
    const SetComparison alone = compared(reference, second);
    EXPECT_EQ(alone.score.value, together.score.value);
    EXPECT_EQ(alone.score.replicates, together.score.replicates);
    EXPECT_EQ(alone.ceiling.score, together.ceiling.score);
    EXPECT_EQ(alone.features[2].p_value, together.features[2].p_value);
    EXPECT_EQ(alone.ceiling.part, 60U);
}

TEST(Comparison, CurvesAreDensitiesInTheFeaturesUnits) {
    Random random(7);
    const auto draw = [&] { return std::round(500 * normal(random)); };
    const Curves curves =
        compared(drawn(100, 1, draw), drawn(100, 1, draw)).overlaps.curves.value_or(Curves{});
    EXPECT_GT(curves.grid.at(curves.grid.size - 1), 1500);
    for (const auto* curve :
         {&curves.within_reference, &curves.within_candidate, &curves.between}) {
        EXPECT_NEAR(std::reduce(curve->begin(), curve->end()) * curves.grid.step, 1, 0.01);
    }
}

TEST(MgevalMethod, ItsDivergenceIsBlindToScale) {
    Random random(8);
    const Column small = drawn(60, 1, [&] { return normal(random); });
    const auto order = shuffled_order(small.pieces(), 0);
    Column large = small;
    for (double& value : large.values) {
        value *= 50;
    }
    const Sample first(small, order);
    const Sample second(large, order);
    const Frame frame(1, first.rows, second.rows);
    const std::array points{Points(frame, first.rows), Points(frame, second.rows)};
    const PairGroups groups{&first.row_groups, &first.row_groups};
    GroupedDistances narrow{Distances(Pairs(points[0]), 0), groups};
    GroupedDistances wide{Distances(Pairs(points[1]), 0), groups};
    const Overlaps overlaps = measure_overlaps(narrow, wide, wide, Method::mgeval);
    EXPECT_LT(overlaps.reference.area.value, 0.1);
    EXPECT_LT(overlaps.reference.divergence, 0.001);
    EXPECT_NEAR(overlaps.candidate.area.value, 0.95, 0.015);
}

} // namespace
} // namespace rostrum::stats::testing
