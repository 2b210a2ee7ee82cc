#include "evaluate/pairs/figures.hpp"
#include "evaluate/pairs/name_index.hpp"

#include <rostrum/random.hpp>

#include <gtest/gtest.h>

namespace rostrum::evaluate {

TEST(PairNames, ExtensionsAndFoldersMayDifferUnlessThatIsAmbiguous) {
    const NameIndex names(std::vector<std::string>{"a/1.mid", "b/1.mid", "op.2.mid", "op.3.mid",
                                                   "book.abc#7", "C#.mid"});
    EXPECT_EQ(names.find("b/1.musicxml"), 1);
    EXPECT_EQ(names.find("1.mid"), std::nullopt);
    EXPECT_EQ(names.find("take2/OP.3.MID"), 3);
    EXPECT_EQ(names.find("op.2"), 2);
    EXPECT_EQ(names.find("book#7.mid"), 4);
    EXPECT_EQ(names.find("book7.mid"), 4);
    EXPECT_EQ(names.find("book.abc#8"), std::nullopt);
    EXPECT_EQ(names.find("C#.abc"), 5);
    EXPECT_EQ(names.find("op.2.mid#3"), std::nullopt);
    EXPECT_EQ(names.find_source("op.2.mid#3"), 2);
}

TEST(PairNames, ANameMayHoldItsTargetsAmongOtherWords) {
    const NameIndex names(
        std::vector<std::string>{"1_gt.mid", "10_gt.mid", "1_b_gt.mid", "2_gt.mid"});
    EXPECT_EQ(names.find_within("1_pred.mid"), 0);
    EXPECT_EQ(names.find_within("gen-10.take3.mid"), 1);
    EXPECT_EQ(names.find_within("1_B/sample0.mid"), 2);
    EXPECT_EQ(names.find_within("1_2.mid"), std::nullopt);
    EXPECT_EQ(names.find_within("100_gt.mid"), std::nullopt);
    const NameIndex folders(std::vector<std::string>{"rain/mix.mid", "snow/mix.mid"});
    EXPECT_EQ(folders.find_within("snow_mix.mid"), 1);
}

TEST(PairFigures, AFailureGetsTheWorstValueEvenIfSilenceScoresWell) {
    // The metric counts wrong notes. Target 0 has two outputs, and target 2 has no value at all.
    const std::vector<PairRow> rows{{0, false, {1}, {0}},
                                    {0, false, {3}, {0}},
                                    {1, true, {0}, {0}},
                                    {2, false, {stats::undefined}, {stats::undefined}},
                                    {3, false, {stats::undefined}, {0}}};
    const TargetValues figure = by_target(rows, 0, -1, std::vector{7.0, 9.0}, {}, 4);
    EXPECT_EQ(figure.values[0], 2);
    EXPECT_EQ(figure.values[1], 9);
    EXPECT_TRUE(std::isnan(figure.values[2]));
    EXPECT_EQ(figure.values[3], 9);
    EXPECT_EQ(figure.chance[0], 8);
    EXPECT_TRUE(std::isnan(by_target(rows, 0, 0, {}, {}, 4).values[1]));
}

TEST(PairFigures, IntervalsAndPairedTestsAreCalibrated) {
    constexpr int draws = 1000;
    Random random(3);
    for (const std::size_t excerpts : {1, 5}) {
        int covered = 0;
        int false_verdicts = 0;
        int found = 0;
        stats::Origins origins(30 * excerpts);
        for (std::size_t i = 0; i < origins.size(); ++i) origins[i] = 1 + i / excerpts;
        for (int draw = 0; draw < draws; ++draw) {
            // Songs differ far more in how hard they are than systems do on one song.
            std::array<std::vector<double>, 3> systems;
            for (int song = 0; song < 30; ++song) {
                const double ease = 0.1 + 0.7 * random.uniform();
                for (std::vector<double>& values : systems)
                    values.insert(values.end(), excerpts,
                                  ease + 0.1 * random.uniform() +
                                      (&values == &systems[2] ? 0.04 : 0));
            }
            const TargetMeans means(origins, draw);
            const auto [low, high] = means.figure({systems[0]}).interval;
            const auto differs = [&](std::size_t other) {
                return stats::lead_of(means.estimate(systems[0]), means.estimate(systems[other]))
                           .p_value < 0.05;
            };
            covered += low < 0.5 && 0.5 < high ? 1 : 0;
            false_verdicts += differs(1) ? 1 : 0;
            found += differs(2) ? 1 : 0;
        }
        EXPECT_NEAR(covered, 950, 20) << excerpts;
        EXPECT_NEAR(false_verdicts, 50, 20) << excerpts;
        EXPECT_GT(found, 950) << excerpts;
    }
}

} // namespace rostrum::evaluate
