#include "stats/choice.hpp"
#include "stats/set_comparison.hpp"

#include <rostrum/random.hpp>

#include <gtest/gtest.h>

#include <numbers>
#include <numeric>

namespace rostrum::stats {
namespace {

/// Scores as means of normal noise, so that the truth is known.
class MadeUpScores {
public:
    explicit MadeUpScores(std::uint64_t seed) : random_(seed), reference_(noise(0.5)) {}

    double normal() {
        const double radius = std::sqrt(-2 * std::log(1 - random_.uniform()));
        return radius * std::cos(2 * std::numbers::pi * random_.uniform());
    }
    /// The mean of 20 groups, whose standard error is `size`.
    Estimate noise(double size) {
        std::array<double, group_count> groups{};
        for (double& group : groups) group = size * std::sqrt(group_count) * normal();
        const double sum = std::reduce(groups.begin(), groups.end());
        Estimate mean{.value = sum / group_count};
        for (std::size_t i = 0; i < group_count; ++i)
            mean.replicates[i] = (sum - groups[i]) / (group_count - 1);
        return mean;
    }
    /// A set of a model that truly scores `truth`. Sampling adds 1, and the reference a half.
    Estimate set(double truth) {
        return noise(1).with(reference_, std::plus{}).with(Estimate::fixed(truth), std::plus{});
    }
    SeedMean system(std::size_t seeds, double training, double truth = 0) {
        std::vector<Estimate> sets(seeds);
        for (Estimate& each : sets) each = set(truth + (training * normal()));
        return mean_over(sets);
    }

private:
    Random random_;
    Estimate reference_;
};

bool covers(const SeedMean& mean, double truth) {
    return std::abs(mean.estimate.value - truth) <= Noise(mean.estimate, 100, mean.spread).margin();
}

bool is_ahead(const SeedMean& a, const SeedMean& b) {
    return lead_of({a.estimate, {}, 100, a.spread}, {b.estimate, {}, 100, b.spread}).p_value < 0.05;
}

double share_of_draws(const std::function<bool(MadeUpScores&)>& happens) {
    constexpr int draws = 2000;
    int count = 0;
    for (int seed = 0; seed < draws; ++seed) {
        MadeUpScores made(seed);
        count += happens(made) ? 1 : 0;
    }
    return static_cast<double>(count) / draws;
}

TEST(Seeds, WithoutSamplingNoiseTheIntervalIsStudents) {
    const SeedMean mean =
        mean_over(std::array{Estimate::fixed(0.5), Estimate::fixed(0.6), Estimate::fixed(0.7)});
    EXPECT_NEAR(mean.estimate.value, 0.6, 1e-12);
    EXPECT_NEAR(Noise(mean.estimate, 100, mean.spread).margin(), 4.302653 * 0.1 / std::sqrt(3),
                1e-6);
}

TEST(Seeds, IdenticalSeedsHaveTheIntervalOfOne) {
    const Estimate one = MadeUpScores(1).set(0);
    const SeedMean mean = mean_over(std::array{one, one, Estimate(), one});
    EXPECT_EQ(mean.seeds, 3);
    EXPECT_NEAR(Noise(mean.estimate, 100, mean.spread).margin(), JackknifeT(100).margin(one), 1e-9);
}

TEST(Seeds, IntervalsCoverTrainingAndSampling) {
    for (const std::size_t seeds : {2U, 3U, 5U, 10U}) {
        SCOPED_TRACE(seeds);
        const auto coverage = [&](double training) {
            return share_of_draws(
                [&](auto& made) { return covers(made.system(seeds, training), 0); });
        };
        EXPECT_NEAR(coverage(4), 0.955, 0.02);
        EXPECT_GT(coverage(1), 0.935);
        EXPECT_GT(coverage(0), 0.935);
    }
    const auto pooled_covers = [](MadeUpScores& made) {
        return covers({made.system(3, 4).estimate}, 0);
    };
    EXPECT_LT(share_of_draws(pooled_covers), 0.6);
}

TEST(Seeds, LikeSystemsAreSeldomToldApart) {
    for (const auto [first, second] :
         {std::pair(2, 2), {3, 3}, {5, 5}, {10, 10}, {2, 10}, {3, 5}}) {
        for (const auto [own, other] : {std::pair(0, 0), {4, 4}, {4, 0}}) {
            const double wrong = share_of_draws([&](MadeUpScores& made) {
                const SeedMean a = made.system(first, own);
                return is_ahead(a, made.system(second, other));
            });
            EXPECT_LT(wrong, 0.07) << first << " and " << second << " seeds, " << own << other;
        }
    }
}

TEST(Seeds, ThreeSeedsFindAClearLead) {
    const auto is_found = [](MadeUpScores& made) {
        const SeedMean a = made.system(3, 4, 20);
        return is_ahead(a, made.system(3, 4));
    };
    EXPECT_GT(share_of_draws(is_found), 0.9);
}

TEST(Seeds, ASingleSeedBorrowsTheSpreadOfTheOthers) {
    const auto is_wrong = [](MadeUpScores& made) {
        std::array systems{made.system(1, 4), made.system(3, 4)};
        systems[0].spread = borrowed_spread(systems);
        return is_ahead(systems[0], systems[1]);
    };
    EXPECT_NEAR(share_of_draws(is_wrong), 0.045, 0.02);
}

/// Means over draws, of the best checkpoint's figures less its true ones.
struct Flattery {
    double plain = 0;
    double reported = 0;
    double aspect = 0;
    double coverage = 0;
};

Flattery flattery(std::size_t seeds, const std::vector<double>& truths) {
    constexpr int draws = 1000;
    Flattery found;
    for (int draw = 0; draw < draws; ++draw) {
        MadeUpScores made(draw);
        // The reference may favour one checkpoint in every seed.
        std::vector<Estimate> favours(truths.size());
        for (Estimate& favour : favours) favour = made.noise(0.5);
        std::vector<std::vector<Estimate>> scores(seeds);
        const double training = seeds > 1 ? 1 : 0;
        for (auto& row : scores) {
            const double run = training * made.normal();
            for (std::size_t i = 0; i < truths.size(); ++i)
                row.push_back(made.set(truths[i] + run + (training * made.normal()))
                                  .with(favours[i], std::plus{}));
        }
        const auto [best, optimism] = choose_best(scores);
        std::vector<Estimate> chosen;
        std::vector<Estimate> aspects;
        for (const auto& row : scores) {
            chosen.push_back(row[best]);
            aspects.push_back(row[best].with(made.noise(1), std::plus{}));
        }
        const SeedMean reported = without_optimism(chosen, chosen, optimism);
        found.plain += (mean_over(chosen).estimate.value - truths[best]) / draws;
        found.reported += (reported.estimate.value - truths[best]) / draws;
        found.aspect +=
            (without_optimism(aspects, chosen, optimism).estimate.value - truths[best]) / draws;
        found.coverage += covers(reported, truths[best]) ? 1.0 / draws : 0;
    }
    return found;
}

TEST(Choice, DoesNotFlatterTheBestOfLikeCheckpoints) {
    for (const std::size_t seeds : {1U, 2U, 3U, 5U, 10U}) {
        SCOPED_TRACE(seeds);
        const Flattery found = flattery(seeds, std::vector(5, 0.0));
        EXPECT_GT(found.plain, 0.7);
        EXPECT_NEAR(found.reported, 0, 0.12);
        EXPECT_NEAR(found.aspect, 0, 0.15);
        EXPECT_GT(found.coverage, 0.93);
    }
}

TEST(Choice, ErrsLowOnAGentlePeak) {
    for (const std::size_t seeds : {1U, 3U, 10U}) {
        SCOPED_TRACE(seeds);
        const Flattery found = flattery(seeds, {-6, -2, 0, -1, -3});
        EXPECT_LT(found.reported, 0.05);
        EXPECT_GT(found.reported, -0.5);
        EXPECT_GT(found.coverage, 0.9);
    }
}

TEST(Choice, TakesNothingOffAClearWinner) {
    MadeUpScores made(3);
    std::vector<std::vector<Estimate>> scores(3);
    for (auto& row : scores) row = {made.set(0), made.set(50), made.set(10)};
    const Choice choice = choose_best(scores);
    EXPECT_EQ(choice.best, 1);
    EXPECT_EQ(choice.optimism, 0);
}

TEST(Choice, LackingAPoorSeedIsNoAdvantage) {
    const auto score = &Estimate::fixed;
    const std::vector<std::vector<Estimate>> scores{
        {score(0.8), score(0.7)}, {score(0.8), score(0.7)}, {score(0.1), Estimate()}};
    EXPECT_EQ(choose_best(scores).best, 0);
}

} // namespace
} // namespace rostrum::stats
