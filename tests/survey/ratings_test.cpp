#include "survey/ratings.hpp"

#include <rostrum/random.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include <gtest/gtest.h>

namespace rostrum::survey {
namespace {

Ratings table_of(const std::vector<std::vector<double>>& rows) {
    Ratings ratings(rows.size(), rows[0].size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
        for (std::size_t column = 0; column < rows[row].size(); ++column)
            ratings(row, column) = rows[row][column];
    }
    return ratings;
}

/// Roughly normal, with deviation 1.
double jitter(Random& random) {
    return 2 * (random.uniform() + random.uniform() + random.uniform() - 1.5);
}

/// Six songs of one system, whose merits vary, as rated by listeners whose taste for that system
/// varies too.
Ratings simulate(Random& random, std::span<const double> strictness, double mean,
                 double song_spread) {
    Ratings ratings(strictness.size(), 6);
    std::array<double, 6> merits{};
    for (double& merit : merits) merit = song_spread * jitter(random);
    for (Eigen::Index row = 0; row < ratings.rows(); ++row) {
        const double taste = 0.3 * jitter(random);
        for (std::size_t song = 0; song < merits.size(); ++song) {
            const double felt =
                mean + strictness[row] + taste + merits.at(song) + (0.6 * jitter(random));
            ratings(row, song) = std::clamp(std::round(felt), 1.0, 5.0);
        }
    }
    return ratings;
}

double share_told_apart(double gap, double song_spread) {
    constexpr int surveys = 2000;
    Random random(1);
    double found = 0;
    for (int survey = 0; survey < surveys; ++survey) {
        std::array<double, 20> strictness{};
        for (double& listener : strictness) listener = 0.5 * jitter(random);
        const Ratings a = simulate(random, strictness, 3 + (gap / 2), song_spread);
        const Ratings b = simulate(random, strictness, 3 - (gap / 2), song_spread);
        found += system_difference(a, b).p_value < 0.05 ? 1 : 0;
    }
    return found / surveys;
}

TEST(Ratings, MeanHasStudentsInterval) {
    // Deviation √2.5, so the error is √0.5; t is 2.7764 at four degrees.
    const Estimate mean = mean_of(std::array{1.0, 2.0, 3.0, 4.0, 5.0});
    EXPECT_DOUBLE_EQ(mean.value, 3);
    EXPECT_NEAR(mean.high - 3, 2.776445 * std::sqrt(0.5), 1e-5);
}

TEST(Ratings, CrossedMeanAddsListenersAndSongs) {
    // Row and column means each have variance 1 and nothing is left over: 1/3 + 1/3, on four
    // degrees.
    const Estimate mean = crossed_mean(table_of({{1, 2, 3}, {2, 3, 4}, {3, 4, 5}}));
    EXPECT_DOUBLE_EQ(mean.value, 3);
    EXPECT_NEAR(mean.high - 3, 2.776445 * std::sqrt(2.0 / 3), 1e-5);
}

TEST(Ratings, StrictnessCancelsInADifference) {
    const Estimate even =
        system_difference(table_of({{3, 4, 4}, {3, 3, 4}}), table_of({{2, 2, 3}, {2, 3, 2}}));
    const Estimate uneven =
        system_difference(table_of({{4, 5, 5}, {2, 2, 3}}), table_of({{3, 3, 4}, {1, 2, 1}}));
    EXPECT_NEAR(even.value, 7.0 / 6, 1e-12);
    EXPECT_NEAR(even.p_value, uneven.p_value, 1e-9);
}

TEST(Ratings, EqualSystemsAreSeldomToldApartThoughTheirSongsDiffer) {
    for (const double song_spread : {0.15, 0.6}) {
        const double share = share_told_apart(0, song_spread);
        RecordProperty("share at " + std::to_string(song_spread), std::to_string(share));
        EXPECT_GT(share, 0.03);
        EXPECT_LT(share, 0.07);
    }
}

TEST(Ratings, AGapOfOnePointIsFound) {
    const double share = share_told_apart(1, 0.3);
    RecordProperty("share", std::to_string(share));
    EXPECT_GT(share, 0.9);
}

TEST(Ratings, TooFewOrIdenticalRatingsGiveAMeanAndNoInterval) {
    for (const Ratings& ratings :
         {table_of({{2, 4}}), table_of({{2}, {4}}), table_of({{3, 3}, {3, 3}})}) {
        EXPECT_DOUBLE_EQ(crossed_mean(ratings).value, 3);
        EXPECT_TRUE(std::isnan(crossed_mean(ratings).low));
    }
    EXPECT_TRUE(std::isnan(system_difference(Ratings(2, 0), table_of({{1, 2}, {2, 4}})).value));
}

TEST(Ratings, AShareHasWilsonsInterval) {
    // Eight of ten: (0.8 + 0.192 ± 1.96 × √(0.016 + 0.0096)) / 1.384.
    const Estimate share = share_of(std::array<double, 11>{1, 1, 1, 1, NAN, 1, 1, 1, 1, 0, 0});
    EXPECT_NEAR(share.low, 0.4902, 1e-4);
    EXPECT_NEAR(share.high, 0.9433, 1e-4);
    const Estimate unanimous = crossed_share(Ratings::Ones(10, 6));
    EXPECT_GT(unanimous.low, 0.8);
    EXPECT_LT(unanimous.low, 0.95);
    EXPECT_TRUE(std::isnan(crossed_share(Ratings::Ones(1, 6)).low));
}

TEST(Ratings, RankCorrelationSharesTiesAndSkipsUndefined) {
    // Ranks 1 2 3 4 5 against 1 2 3.5 5 3.5: 8 / √(10 × 9.5).
    const Estimate rho = rank_correlation(std::array<double, 6>{1, 2, 3, NAN, 4, 50},
                                          std::array<double, 6>{5, 6, 7, 1, 8, 7});
    EXPECT_NEAR(rho.value, 8 / std::sqrt(95.0), 1e-12);
    EXPECT_NEAR(rho.p_value, 0.0886, 1e-4);

    const std::array<double, 5> rising{1, 2, 3, 4, 5};
    EXPECT_NEAR(rank_correlation(rising, rising).p_value, 2.0 / 120, 1e-12);
    EXPECT_TRUE(std::isnan(rank_correlation(std::array<double, 5>{}, rising).value));
}

} // namespace
} // namespace rostrum::survey
