#include "checks.hpp"

namespace rostrum::test {
namespace {

TEST(Musegan, EmptyBarsAreCountedOverTheWholePiece) {
    EXPECT_DOUBLE_EQ(number("empty_bars", PieceBuilder().note(60, 16).track().note(48, 4)),
                     (0 + 0.75) / 2);
}

TEST(Musegan, OctavesAreOnePitchClass) {
    EXPECT_DOUBLE_EQ(number("pitch_classes_per_bar", PieceBuilder().chord({36, 48, 60}, 4)), 1);
    // C D E, then the E still held, then a silent bar, then G A.
    const auto piece = PieceBuilder().melody({60, 62}).note(64, 6).rest(4).melody({67, 69});
    EXPECT_DOUBLE_EQ(number("pitch_classes_per_bar", piece), (3 + 1 + 2) / 3.0);
}

TEST(Musegan, AThirtySecondNoteQualifies) {
    const auto piece =
        PieceBuilder(24).note(60, 1. / 24).note(60, 2. / 24).note(60, 3. / 24).note(60);
    EXPECT_DOUBLE_EQ(number("qualified_notes", piece), 0.5);
    EXPECT_DOUBLE_EQ(number("qualified_notes", piece, with("min_steps", 2)), 0.75);
}

TEST(Musegan, TonalDistance) {
    const auto against_c3 = [](std::initializer_list<int> pitches) {
        return number("tonal_distance", PieceBuilder().note(48, 4).track().chord(pitches, 4));
    };
    EXPECT_NEAR(against_c3({60}), 0, 1e-12);
    // A tritone is opposite on both unit circles, and at the same place on the third.
    EXPECT_NEAR(against_c3({66}), std::sqrt(8), 1e-12);
    EXPECT_NEAR(against_c3({60, 66}), std::sqrt(2), 1e-12);
    // A fifth turns the circles by 30, 90 and 120 degrees.
    EXPECT_NEAR(against_c3({67}), std::sqrt(2 - std::sqrt(3) + 2 + 0.75), 1e-12);
}

TEST(Musegan, TonalDistanceLeavesOutABarWithASilentBeat) {
    const auto piece = PieceBuilder().note(48, 8).track().note(60).rest(1).note(60, 2).note(66, 4);
    EXPECT_NEAR(number("tonal_distance", piece), std::sqrt(8), 1e-12);
    EXPECT_TRUE(is_undefined("tonal_distance", PieceBuilder().note(48, 8)));
}

TEST(Musegan, TonalDistanceAveragesOverAllPairsOfThousandsOfTracks) {
    constexpr double tracks = 3000;
    PieceBuilder piece;
    for (int track = 0; track < tracks; ++track)
        piece.track().note(track % 2 == 0 ? 48 : 66, 40'000);
    const double share_a_tritone_apart = (tracks / 2) * (tracks / 2) / (tracks * (tracks - 1) / 2);
    EXPECT_NEAR(number("tonal_distance", piece), std::sqrt(8) * share_a_tritone_apart, 1e-8);
}

TEST(Musegan, TonalDistanceWeighsAHeldNoteByItsBeats) {
    // The second track enters within its first bar, and leaves within its last.
    const auto piece = PieceBuilder().note(48, 24).track().rest(1).note(66, 8.5).note(60, 12.5);
    EXPECT_NEAR(number("tonal_distance", piece), (5 * std::sqrt(8) + std::sqrt(2)) / 16, 1e-12);
}

TEST(Diversity, IsDistinctSourcesOverSegments) {
    PieceBuilder piece;
    for (const char* text : {"source: a", "source: b", "chorus", "source: a", "source: c"})
        piece.marker(text).note(60, 4);
    EXPECT_DOUBLE_EQ(number("diversity", piece), 0.75);
    EXPECT_TRUE(is_undefined("diversity", PieceBuilder().marker("chorus").note(60)));
}

} // namespace
} // namespace rostrum::test
