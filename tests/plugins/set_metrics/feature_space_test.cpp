#include "evaluate/set_metrics.hpp"
#include "stats/tables.hpp"
#include "support/plugins.hpp"

#include <gtest/gtest.h>

namespace rostrum::test {
namespace {

using Numbers = std::vector<double>;

Value measure_rows(const std::string& metric, const Numbers& reference, const Numbers& candidate,
                   std::vector<std::size_t> widths = {1}, const Value& params = {}) {
    return registry::SetMetric(configured(metric, params))
        .measure({.feature_widths = std::move(widths),
                  .reference = {.features = reference},
                  .candidates = {{.features = candidate}},
                  .distances = evaluate::lend_distances},
                 {})
        .front();
}

Numbers normal_rows(std::size_t rows, std::size_t columns, std::uint64_t seed, double spread = 1) {
    Random random(seed);
    return stats::testing::drawn(rows, columns,
                                 [&] { return spread * stats::testing::normal(random); })
        .values;
}

TEST(FrechetDistance, WorkedOnPaper) {
    // In units of the reference's deviation of 10, the means lie 3 apart and the deviations 1.
    EXPECT_NEAR(measure_rows("frechet_distance", {-10, 0, 10}, {10, 30, 50})["value"].number(),
                9 + 1, 1e-6);
    // Two lines at right angles, each of variance 1: both covariances are singular.
    EXPECT_NEAR(
        measure_rows("frechet_distance", {-1, -1, 0, 0, 1, 1}, {-1, 1, 0, 0, 1, -1}, {2})["value"]
            .number(),
        2, 1e-6);
    const Numbers rows = normal_rows(10, 30, 1);
    EXPECT_NEAR(measure_rows("frechet_distance", rows, rows, {30})["value"].number(), 0, 1e-5);
}

TEST(FrechetDistance, ShowsItsBiasInSmallSets) {
    const Numbers reference = normal_rows(400, 20, 1);
    const Value small = measure_rows("frechet_distance", reference, normal_rows(20, 20, 2), {20});
    const Value large = measure_rows("frechet_distance", reference, normal_rows(400, 20, 2), {20});
    EXPECT_GT(small["value"].number(), 5 * large["value"].number());
    for (const Value& result : {small, large})
        EXPECT_NEAR(result["matched"].number() / result["baseline"].number(), 1, 0.25);
    EXPECT_EQ(large["baseline_pieces"], Value(200));
}

TEST(KernelDistance, WorkedOnPaper) {
    // k(1) = 1/2, k(2) = 1/5, k(3) = 1/10.
    const double between = (0.5 + 1 + 0.5 + 0.1 + 0.2 + 0.5) / 6;
    const Value result =
        measure_rows("kernel_distance", {-1, 0, 1}, {0, 2}, {1}, Value::object({{"width", 1}}));
    EXPECT_NEAR(result["value"].number(), (0.5 + 0.5 + 0.2) / 3 + 0.2 - 2 * between, 1e-6);
}

TEST(PrecisionRecall, WorkedOnPaper) {
    // The reference's balls cover -1 to 5, the candidate's -1.5 to 1.5 and 8 to 14.
    const Value result = measure_rows("precision_recall", {0, 1, 3}, {-0.5, 0.5, 10, 12}, {1},
                                      Value::object({{"k", 1}}));
    EXPECT_DOUBLE_EQ(result["precision"].number(), 0.5);
    EXPECT_DOUBLE_EQ(result["recall"].number(), 2.0 / 3);
    EXPECT_DOUBLE_EQ(result["value"].number(), 4.0 / 7);
}

TEST(PrecisionRecall, ACollapsedGeneratorIsPreciseButRecallsLittle) {
    const Value result =
        measure_rows("precision_recall", normal_rows(600, 3, 1), normal_rows(600, 3, 2, 0.2), {3});
    EXPECT_GT(result["precision"].number(), 0.9);
    EXPECT_LT(result["recall"].number(), 0.2);
    EXPECT_GT(result["baseline_recall"].number(), 0.9);
}

TEST(FeatureSpace, LeavesOutWhatIsUndefined) {
    constexpr double none = stats::undefined;
    for (const char* metric : {"frechet_distance", "kernel_distance", "precision_recall"}) {
        const Value plain = measure_rows(metric, {0, 1, 3, 7}, {2, 4, 5, 9});
        const Value gappy = measure_rows(metric, {0, none, 1, none, 3, none, 7, 1},
                                         {2, 1, 4, 2, none, 3, 5, 4, 9, none}, {1, 1});
        EXPECT_TRUE(plain["value"].is_number());
        EXPECT_EQ(gappy, plain) << metric;
        EXPECT_TRUE(measure_rows(metric, {0, 1, 3, 7}, {2})["value"].is_null());
        EXPECT_TRUE(measure_rows(metric, {}, {}, {})["value"].is_null());
    }
}

} // namespace
} // namespace rostrum::test
