#include "checks.hpp"

namespace rostrum::test {
namespace {

TEST(Muspy, PitchUse) {
    const auto piece = PieceBuilder().melody({60, 72, 64, 67});
    EXPECT_EQ(number("pitch_classes_used", piece), 3);
    EXPECT_DOUBLE_EQ(number("pitch_entropy", piece), 2);
    EXPECT_DOUBLE_EQ(number("pitch_class_entropy", piece), 1.5);
}

TEST(Muspy, Scales) {
    const auto g_major = PieceBuilder().note(67, 4).melody({69, 71, 72, 74, 76, 78, 70});
    EXPECT_DOUBLE_EQ(number("scale_consistency", g_major), 7. / 8);
    EXPECT_DOUBLE_EQ(number("in_scale_rate", g_major), 7. / 8);
    EXPECT_DOUBLE_EQ(number("in_scale_rate", g_major, with("root", 0)), 6. / 8);
    EXPECT_DOUBLE_EQ(
        number("in_scale_rate", g_major, Value::object({{"root", 7}, {"mode", "minor"}})), 5. / 8);
    EXPECT_THROW(number("in_scale_rate", g_major, with("mode", "minor")), UsageError);
}

TEST(Muspy, TwoNotesArePolyphonyAndAUnisonIsNot) {
    const auto piece = PieceBuilder()
                           .chord({60, 64})
                           .note(60)
                           .rest(1)
                           .chord({60, 64, 67})
                           .track()
                           .rest(1)
                           .note(60);
    EXPECT_DOUBLE_EQ(number("polyphony", piece), (2 + 1 + 3) / 3.0);
    EXPECT_DOUBLE_EQ(number("polyphony_rate", piece), 0.5);
    EXPECT_DOUBLE_EQ(number("polyphony_rate", piece, with("min_pitches", 3)), 0.25);
}

TEST(Muspy, ANoteThatEndsOnABeatDoesNotFillIt) {
    EXPECT_DOUBLE_EQ(
        number("empty_beat_rate", PieceBuilder().note(60).rest(1).note(60).rest(1).note(60)), 0.4);
    const auto changing = PieceBuilder().metre(3, 4).note(60, 3).rest(3).metre(2, 4).note(60, 3);
    EXPECT_DOUBLE_EQ(number("empty_bar_rate", changing), 0.25);
}

TEST(Muspy, GrooveIsOnSixteenthsAtAnyResolution) {
    for (const Tick resolution : {4, 480}) {
        const auto disjoint = PieceBuilder(resolution)
                                  .melody({60, 60, 60, 60})
                                  .rest(0.5)
                                  .melody({60, 60, 60})
                                  .note(60, 0.5);
        EXPECT_DOUBLE_EQ(number("groove_consistency", disjoint), 0.5);
    }
    // Steps {0, 8}, {0} and {0, 4}: one difference in each of the two pairs.
    EXPECT_DOUBLE_EQ(number("groove_consistency",
                            PieceBuilder().melody({60, 60}, 2).note(60, 4).melody({60, 60})),
                     1 - 2. / 32);
    EXPECT_TRUE(is_undefined("groove_consistency", PieceBuilder().note(60, 4)));
}

TEST(Muspy, GrooveForgivesEarlyAndLatePlaying) {
    PieceBuilder played;
    // All about half a step late, where plain rounding would scatter them.
    for (int beat = 0; beat < 12; ++beat)
        played.at(beat + 0.11 + 0.02 * (beat % 3 - 1)).note(60, 0.5);
    EXPECT_DOUBLE_EQ(number("groove_consistency", played), 1);
    EXPECT_DOUBLE_EQ(
        number("groove_consistency", PieceBuilder().note(60).at(3.99).note(60).at(8).note(60)), 1);
}

TEST(Muspy, DrumsOneTickLateAreInPattern) {
    PieceBuilder piece = PieceBuilder().note(60).drums();
    for (const double at :
         {0.0, 1 + 1. / 480, 2 - 1. / 480, 2.25, 3 + 1. / 3, 3 + 2. / 3, 4.125, 5 + 1. / 3})
        piece.at(at).note(36, 0.1);
    EXPECT_DOUBLE_EQ(number("drum_pattern_rate", piece), 4. / 8);
    EXPECT_DOUBLE_EQ(number("drum_pattern_rate", piece, with("tolerance", 0)), 2. / 8);
    EXPECT_DOUBLE_EQ(number("drum_pattern_rate", piece, with("grid", "triple")), 6. / 8);
    EXPECT_DOUBLE_EQ(number("drum_pattern_consistency", piece), 6. / 8);
    EXPECT_TRUE(is_undefined("drum_pattern_consistency", PieceBuilder().note(60)));
}

} // namespace
} // namespace rostrum::test
