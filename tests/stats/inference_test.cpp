#include <gtest/gtest.h>

#include "stats/energy.hpp"
#include "tables.hpp"

namespace rostrum::stats::testing {
namespace {

struct BothTests {
    double by_permutation;
    double by_moments;
};

BothTests both_tests(const Column& first, const Column& second) {
    const Sample reference(first, shuffled_order(first.pieces(), 0));
    const Sample candidate(second, shuffled_order(second.pieces(), 0));
    const Frame frame(first.width, reference.rows, candidate.rows);
    const Points real(frame, reference.rows);
    const Points made(frame, candidate.rows);
    const Distances within_reference(Pairs(real), frame.zero_below);
    const Distances within_candidate(Pairs(made), frame.zero_below);
    const Distances between(Pairs(real, made), frame.zero_below);
    const EnergyInput input{
        &frame, reference.rows, candidate.rows, &within_reference, &within_candidate, &between};
    return {energy_p_by_permutation(input, 1), energy_p_by_moments(input, 1)};
}

TEST(Inference, HolmWorkedOnPaper) {
    const auto adjusted = holm(std::vector{0.04, undefined, 0.01, 0.03, 0.6});
    EXPECT_DOUBLE_EQ(adjusted[2], 0.04);
    EXPECT_DOUBLE_EQ(adjusted[3], 0.09);
    EXPECT_DOUBLE_EQ(adjusted[0], 0.09);
    EXPECT_DOUBLE_EQ(adjusted[4], 0.6);
    EXPECT_TRUE(std::isnan(adjusted[1]));
    EXPECT_EQ(holm(std::vector{0.7, 0.8}), (std::vector{1.0, 1.0}));
}

TEST(Inference, HolmCountsUntestedMembersOfTheFamily) {
    EXPECT_EQ(holm(std::vector{0.01, 0.25}, 2), (std::vector{0.04, 0.75}));
}

TEST(Inference, FaultsLowerAScoreOnlyBelowTheReferencesShare) {
    const auto lowered = [](std::size_t made, std::size_t real) {
        return lowered_by_faults(Estimate::fixed(0.8), share_of(made, 400, 1),
                                 share_of(real, 400, 2));
    };
    EXPECT_DOUBLE_EQ(lowered(150, 300).value, 0.4);
    EXPECT_DOUBLE_EQ(lowered(400, 300).value, 0.8);
    EXPECT_DOUBLE_EQ(lowered(0, 0).value, 0.8);
    EXPECT_NEAR(lowered(200, 400).standard_error(), 0.8 * std::sqrt(0.25 / 400), 0.008);
}

std::vector<std::size_t> group_of_each(const Units& units) {
    const GroupStarts bounds = units.groups();
    std::vector<std::size_t> group_of(units.order.size());
    for (std::size_t group = 0; group < group_count; ++group) {
        for (std::size_t at = bounds[group]; at < bounds[group + 1]; ++at)
            group_of[units.order[at]] = group;
    }
    return group_of;
}

TEST(Units, PiecesOfOneOriginShareAGroupInEverySet) {
    Origins twice;
    Origins once;
    for (std::uint64_t origin = 1; origin <= 50; ++origin) {
        once.push_back(origin);
        twice.insert(twice.begin(), 2, origin);
    }
    EXPECT_EQ(Units(twice, 7).count(), 50U);
    EXPECT_EQ(Units(Origins(9), 7).count(), 9U);
    const auto groups = group_of_each(Units(once, 7));
    const auto paired = group_of_each(Units(twice, 7));
    for (std::size_t i = 0; i < twice.size(); ++i) EXPECT_EQ(paired[i], groups[twice[i] - 1]);
}

TEST(Inference, TheJackknifeOfAMeanIsItsUsualInterval) {
    Estimate mean{.value = 9.5}; // of 0 to 19, whose variance is 35
    for (std::size_t group = 0; group < group_count; ++group) {
        mean.replicates[group] = (190.0 - static_cast<double>(group)) / 19;
    }
    EXPECT_NEAR(mean.standard_error(), std::sqrt(35.0 / 20), 1e-12);
    EXPECT_NEAR(JackknifeT(20).margin(mean), 2.0930 * std::sqrt(35.0 / 20), 1e-4);
    EXPECT_NEAR(JackknifeT(20).p_value(2.0930, 1), 0.05, 1e-5);
}

TEST(Inference, PearsonTailMeetsTheNormalAndChiSquare) {
    EXPECT_NEAR(pearson_tail(1.959964, 0), 0.025, 1e-6);
    EXPECT_NEAR(pearson_tail((3.841459 - 1) / std::sqrt(2.0), std::sqrt(8.0)), 0.05, 1e-6);
}

TEST(EnergyTest, PermutationsMatchACountOnPaper) {
    // Of the 20 ways to split six pieces in halves, this one and its mirror are the most apart.
    EXPECT_NEAR(compared(scalars({1, 2, 3}), scalars({11, 12, 13})).p_value, 0.1, 0.015);
}

TEST(EnergyTest, MomentsAgreeWithPermutations) {
    Random random(11);
    int in_the_tail = 0;
    for (int trial = 0; trial < 12; ++trial) {
        const Table reference = music_like(trial % 2 == 0 ? 60 : 400, random);
        const Table candidate = music_like(55, random, 0.25);
        for (std::size_t feature = 0; feature < reference.size(); ++feature) {
            const auto [permuted, fitted] = both_tests(reference[feature], candidate[feature]);
            if (permuted < 0.2) {
                EXPECT_NEAR(fitted, permuted, 0.001 + (0.3 * permuted));
                ++in_the_tail;
            } else {
                EXPECT_NEAR(fitted, permuted, 0.15);
            }
        }
    }
    EXPECT_GE(in_the_tail, 15);
}

TEST(Verdicts, AClearlyBetterCandidateLeads) {
    Random random(12);
    const Table reference = music_like(200, random);
    const Table good = music_like(200, random);
    const Table bad = music_like(200, random, 1.5);
    const auto results = compare_sets(reference, std::array{&good, &bad}, {});
    EXPECT_LT(lead_of(results[0], results[1]).p_value, 0.001);
    EXPECT_EQ(lead_of(results[0], results[0]).p_value, 1);
    EXPECT_NEAR(results[0].score.value, results[0].ceiling.score, 0.04);
}

TEST(Verdicts, AFaultDoesNotHideInItsOwnNoise) {
    const auto score = [](double value, double error) {
        SetScore made{.score = Estimate::fixed(value), .units = 50};
        for (std::size_t group = 0; group < group_count; ++group)
            made.score.replicates[group] += (group % 2 == 0 ? error : -error) / std::sqrt(19);
        return made;
    };
    SetScore real = score(0.92, 0);
    SetScore faulty = score(0.72, 0.11);
    EXPECT_GT(lead_of(real, faulty).p_value, 0.05);
    real.is_skewed = faulty.is_skewed = true;
    const Lead lead = lead_of(real, faulty);
    EXPECT_LT(lead.p_value, 0.05);
    EXPECT_NEAR(lead.difference, 0.2, 1e-12);
    EXPECT_LT(lead.margin, lead.difference);
    EXPECT_EQ(lead_of(faulty, faulty).p_value, 1);
}

TEST(Verdicts, ALargerSampleOfTheSameMusicDoesNotLead) {
    Random random(13);
    int leads = 0;
    for (int trial = 0; trial < 30; ++trial) {
        const Table reference = music_like(300, random);
        const Table large = music_like(150, random);
        const Table small = music_like(15, random);
        const auto results = compare_sets(reference, std::array{&large, &small}, {});
        leads += lead_of(results[0], results[1]).p_value < significance ? 1 : 0;
    }
    EXPECT_LE(leads, 2);
}

} // namespace
} // namespace rostrum::stats::testing
