#include "checks.hpp"

namespace rostrum::test {
namespace {

// Pitch classes, then length classes.
constexpr int c = 0, d = 2, e = 4, g = 7, b = 11;
constexpr int whole = 0, half = 1, quarter = 2, eighth = 3, sixteenth = 4, dotted_quarter = 6,
              dotted_eighth = 7, third = 9, sixth = 10;

/// One bar: C4 E4 E4 G4 as quarter, two eighths and half, over the halves C3+G3 and B2.
PieceBuilder duet() {
    return PieceBuilder()
        .note(60)
        .melody({64, 64}, 0.5)
        .note(67, 2)
        .track()
        .chord({48, 55}, 2)
        .note(47, 2);
}

TEST(YangLerch, CountsAndRange) {
    EXPECT_EQ(number("pitch_count", duet()), 6);
    EXPECT_EQ(number("note_count", duet()), 7);
    EXPECT_EQ(number("pitch_range", duet()), 20);
}

TEST(YangLerch, PitchClassesWeighByDuration) {
    EXPECT_TRUE(agree(measure("pitch_class_histogram", duet().build()),
                      cells(12, {{c, .3}, {e, .1}, {g, .4}, {b, .2}})));
    EXPECT_TRUE(agree(measure("pitch_class_histogram", duet().build(), with("weight", "count")),
                      cells(12, {{c, 2. / 7}, {e, 2. / 7}, {g, 2. / 7}, {b, 1. / 7}})));
}

TEST(YangLerch, TransitionsStayWithinATrack) {
    const auto matrix = [](const char* scale) {
        return measure("pitch_class_transition_matrix", duet().build(), with("scale", scale));
    };
    const auto five = [](double split, double alone) {
        return cells(144, {{c * 12 + e, split},
                           {c * 12 + b, split},
                           {e * 12 + e, split},
                           {e * 12 + g, split},
                           {g * 12 + b, alone}});
    };
    EXPECT_TRUE(agree(matrix("shares"), five(0.2, 0.2)));
    EXPECT_TRUE(agree(matrix("counts"), five(1, 1)));
    EXPECT_TRUE(agree(matrix("row_shares"), five(0.5, 1)));
}

TEST(YangLerch, IntervalsFollowTopNotes) {
    EXPECT_DOUBLE_EQ(number("pitch_interval", duet()), (4 + 0 + 3 + 8) / 4.0);
    EXPECT_DOUBLE_EQ(number("pitch_interval", duet(), with("group_onsets", false)),
                     (4 + 0 + 3 + 7 + 8) / 5.0);
}

TEST(YangLerch, OnsetsArePooledAndTimedByTheTempoMap) {
    EXPECT_DOUBLE_EQ(number("inter_onset_interval", duet()), 1.0 / 3);
    EXPECT_DOUBLE_EQ(number("inter_onset_interval", duet(), with("group_onsets", false)), 1.0 / 6);
    EXPECT_DOUBLE_EQ(
        number("inter_onset_interval", PieceBuilder().note(60).tempo(60).melody({62, 64})), 0.75);
    // The second track's first note is 25 ms late, and its second 50 ms.
    const auto played =
        PieceBuilder().melody({60, 62}).track().rest(0.05).note(48).rest(0.05).note(50);
    EXPECT_NEAR(number("inter_onset_interval", played), 0.55 / 2, 1e-12);
}

TEST(YangLerch, Lengths) {
    EXPECT_TRUE(agree(measure("note_length_histogram", duet().build()),
                      cells(12, {{half, 4. / 7}, {quarter, 1. / 7}, {eighth, 2. / 7}})));
    EXPECT_TRUE(agree(measure("note_length_transition_matrix", duet().build()),
                      cells(144, {{quarter * 12 + eighth, .25},
                                  {eighth * 12 + eighth, .25},
                                  {eighth * 12 + half, .25},
                                  {half * 12 + half, .25}})));
}

TEST(YangLerch, ALengthTieGoesToTheFirstListed) {
    const auto class_of = [](double ticks) {
        const auto shares =
            measure("note_length_histogram", PieceBuilder().note(60, ticks / 480).build());
        return std::ranges::max_element(shares) - shares.begin();
    };
    EXPECT_EQ(class_of(419), dotted_eighth);
    EXPECT_EQ(class_of(420), quarter);
    EXPECT_EQ(class_of(560), quarter);
    EXPECT_EQ(class_of(561), third);
    EXPECT_EQ(class_of(0), sixteenth);
    EXPECT_EQ(class_of(1e9), whole);
}

TEST(YangLerch, LengthsTakeTheNearestClassAtAnyResolutionAndInChangingMetres) {
    constexpr std::array<Tick, 12> ninety_sixths{96, 48, 24, 12, 6, 72, 36, 18, 9, 32, 16, 8};
    for (const Tick resolution : {1, 24, 100, 9600}) {
        PieceBuilder piece(resolution);
        Score score = piece.metre(6, 8).note(60, 0).rest(3).metre(4, 4).build();
        score.notes.clear();
        std::vector<double> of_whole_note(12);
        std::vector<double> of_bar(12);
        const Tick count = 5 * resolution;
        for (Tick ticks = 0; ticks < count; ++ticks) {
            score.add_note(0, 0, ticks, 60);
            const auto nearest = [&](Tick quarters) {
                const auto gap = [&](Tick own) {
                    return std::abs(own * quarters * resolution - 96 * ticks);
                };
                return std::ranges::min_element(ninety_sixths, {}, gap) - ninety_sixths.begin();
            };
            of_whole_note[nearest(4)] += 1 / static_cast<double>(count);
            of_bar[nearest(3)] += 1 / static_cast<double>(count);
        }
        EXPECT_TRUE(agree(measure("note_length_histogram", score), of_whole_note));
        EXPECT_TRUE(
            agree(measure("note_length_histogram", score, with("fractions_of", "bar")), of_bar));
    }
}

TEST(YangLerch, RestsAreTwelveMoreClasses) {
    // The gap of a 64th is articulation, and the last gap lies under a held note.
    const Score piece = PieceBuilder()
                            .note(60)
                            .rest(0.5)
                            .note(62, 15. / 16)
                            .rest(1. / 16)
                            .note(48, 4)
                            .rest(-4)
                            .note(64)
                            .rest(1)
                            .note(65)
                            .build();
    EXPECT_TRUE(agree(measure("note_length_histogram", piece, with("rests", true)),
                      cells(24, {{quarter, 4. / 6}, {whole, 1. / 6}, {12 + eighth, 1. / 6}})));
    EXPECT_TRUE(agree(measure("note_length_transition_matrix", piece, with("rests", true)),
                      cells(576, {{quarter * 24 + 12 + eighth, .25},
                                  {(12 + eighth) * 24 + quarter, .25},
                                  {quarter * 24 + quarter, .5}})));
}

TEST(YangLerch, MgevalOptions) {
    const Score jig = PieceBuilder()
                          .metre(6, 8)
                          .note(60, 0.5, 50)
                          .note(62, 1, 100)
                          .rest(0.5)
                          .note(64, 1.125, 10)
                          .build();
    EXPECT_TRUE(agree(measure("note_length_histogram", jig, with("fractions_of", "bar")),
                      cells(12, {{sixth, 1. / 3}, {third, 1. / 3}, {dotted_quarter, 1. / 3}})));
    EXPECT_TRUE(agree(measure("pitch_class_transition_matrix", jig, with("successors", "touching")),
                      cells(144, {{c * 12 + d, 1}})));
    // 25, 50 and 56 frames.
    EXPECT_TRUE(agree(measure("pitch_class_histogram", jig, with("weight", "piano_roll")),
                      cells(12, {{c, 1250. / 6810}, {d, 5000. / 6810}, {e, 560. / 6810}})));
}

TEST(YangLerch, TooLittleMusicIsUndefinedAndNotZero) {
    for (const char* name : {"pitch_class_transition_matrix", "pitch_interval",
                             "inter_onset_interval", "note_length_transition_matrix"}) {
        EXPECT_TRUE(is_undefined(name, PieceBuilder().chord({60, 64}))) << name;
    }
    const auto drums = PieceBuilder().drums().melody({36, 38});
    for (const char* name : {"pitch_class_histogram", "pitch_range", "note_length_histogram"}) {
        EXPECT_TRUE(is_undefined(name, drums)) << name;
    }
    EXPECT_EQ(number("note_count", drums), 0);
    EXPECT_EQ(number("pitch_count", drums), 0);
}

TEST(PerBar, AveragesOverBars) {
    const auto waltz = PieceBuilder().metre(3, 4).melody({60, 60, 64}).rest(3).note(67, 3);
    EXPECT_DOUBLE_EQ(number("note_count_per_bar", waltz), (3 + 0 + 1) / 3.0);
    EXPECT_DOUBLE_EQ(number("pitch_count_per_bar", waltz), (2 + 0 + 1) / 3.0);
    EXPECT_TRUE(agree(measure("pitch_class_histogram_per_bar", waltz.build()),
                      cells(12, {{c, 1. / 3}, {e, 1. / 6}, {g, 0.5}})));
}

} // namespace
} // namespace rostrum::test
