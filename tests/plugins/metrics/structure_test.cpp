#include "checks.hpp"

namespace rostrum::test {
namespace {

/// Four quarters for each letter. Different letters share no pitch class on any beat.
PieceBuilder bars_of(std::string_view letters, double tempo = 120) {
    PieceBuilder piece;
    piece.tempo(tempo);
    for (const char letter : letters) {
        const int low = 48 + letter - 'a';
        piece.melody({low, low + 2, low + 4, low + 7});
    }
    return piece;
}

TEST(Structure, EntropyOverBars) {
    PieceBuilder piece = PieceBuilder().melody({60, 62, 64, 65});
    for (int bar = 0; bar < 4; ++bar) piece.melody({60, 72, 60, 72});
    EXPECT_DOUBLE_EQ(number("pitch_class_entropy_1_bar", piece), 2.0 / 5);
    EXPECT_NEAR(number("pitch_class_entropy_4_bars", piece),
                (13. / 16 * std::log2(16. / 13) + 3. / 16 * 4) / 2, 1e-12);
    EXPECT_DOUBLE_EQ(number("pitch_class_entropy_4_bars", PieceBuilder().melody({60, 62})), 1);
}

TEST(Structure, GroovingSimilarityTakesEveryPair) {
    // Steps {0, 8}, {0} and {0, 4} differ in 1, 2 and 1 places.
    EXPECT_DOUBLE_EQ(number("grooving_similarity",
                            PieceBuilder().melody({60, 60}, 2).note(60, 4).melody({60, 60})),
                     1 - 4. / 48);
    // {0, 4} of 8, twice, and {0, 4, 8} of 12.
    const auto mixed =
        PieceBuilder().metre(2, 4).melody({60, 60, 60, 60}).metre(3, 4).melody({60, 60, 60});
    EXPECT_DOUBLE_EQ(number("grooving_similarity", mixed), 1 - 2. / (8 + 12 + 12));
}

TEST(Structure, ChordIrregularityCountsTheLastTrigram) {
    const auto of_roots = [](std::initializer_list<int> roots) {
        PieceBuilder piece;
        for (const int root : roots) piece.chord({root, root + 4, root + 7}, 4);
        return number("chord_progression_irregularity", piece);
    };
    EXPECT_DOUBLE_EQ(of_roots({60, 65, 67}), 1);
    EXPECT_DOUBLE_EQ(of_roots({60, 65, 67, 60, 65, 67}), 3. / 4);
    EXPECT_DOUBLE_EQ(of_roots({60, 60, 67, 60, 67, 60, 65}), 3. / 4);
    EXPECT_TRUE(std::isnan(of_roots({60, 60, 60, 67})));
}

TEST(Structure, StructurenessFindsEachPassagesRepeat) {
    // aa against ba, and ba against aa; ab has no partner that does not overlap it.
    EXPECT_DOUBLE_EQ(number("structureness_short", bars_of("aaba")), 0.5);
    EXPECT_DOUBLE_EQ(number("structureness_short", bars_of("ababcd")),
                     (1 + 0.5 + 1 + 0.5 + 0) / 5.0);
    EXPECT_DOUBLE_EQ(number("structureness_middle", bars_of("abcdabce")), 0.75);
    EXPECT_DOUBLE_EQ(number("structureness_long", bars_of("abcdefghabcdefgh")), 1);
    EXPECT_TRUE(is_undefined("structureness_long", bars_of("abcdefghabcdefg")));
    // The second bars share one onset, of two and one.
    const auto varied = PieceBuilder().note(60, 4).melody({62, 64}, 2).note(60, 4).note(62, 4);
    EXPECT_DOUBLE_EQ(number("structureness_short", varied), (1 + 2. / 3) / 2);
}

TEST(Structure, AabaScoresAboveAbcdAtAnyTempo) {
    for (const char* name : {"structureness_short", "structureness_middle", "structureness_long"}) {
        const double song = number(name, bars_of("abcdabcdefghabcd"));
        EXPECT_GT(song, number(name, bars_of("abcdefghijkllhda")) + 0.2) << name;
        for (const double tempo : {30, 300})
            EXPECT_EQ(number(name, bars_of("abcdabcdefghabcd", tempo)), song);
    }
}

TEST(Structure, CompressionRatio) {
    EXPECT_DOUBLE_EQ(number("compression_ratio", PieceBuilder().melody({60, 61, 63, 66, 70})), 1);
    // The steps 2 2 3 -7 are the phrases 2, 2, 3 and -7, and the other 11 are one copy.
    EXPECT_DOUBLE_EQ(number("compression_ratio", bars_of("aaaa")), 15.0 / 5);
    EXPECT_TRUE(is_undefined("compression_ratio", PieceBuilder().note(60)));
}

TEST(Structure, AThemeMayReturnInAnotherKeyButNotInAnotherRhythm) {
    const auto after_theme = [](std::initializer_list<int> pitches, double quarters) {
        return number("theme_recurrence",
                      PieceBuilder().melody({60, 62, 65, 64, 72}).melody(pitches, quarters),
                      with("theme_steps", 4));
    };
    EXPECT_DOUBLE_EQ(after_theme({67, 69, 72, 71, 79}, 1), 1);
    EXPECT_DOUBLE_EQ(after_theme({67, 69, 72, 71, 71}, 1), 0.75);
    EXPECT_DOUBLE_EQ(after_theme({67, 69, 72, 71, 79}, 0.5), 0);
    EXPECT_TRUE(is_undefined("theme_recurrence", bars_of("aaaaaa")));
}

TEST(Structure, EndingOnTheTonic) {
    const auto ending_on = [](int pitch) {
        return PieceBuilder().melody({62, 64, 66, 67, 69, 66, 62, 69, 73, pitch});
    };
    EXPECT_EQ(number("ends_on_tonic", ending_on(74)), 1);
    EXPECT_EQ(number("ends_on_tonic", ending_on(69)), 0);
    Score signed_in_a = ending_on(69).build();
    signed_in_a.keys.push_back({0, 3, 0});
    EXPECT_TRUE(agree(measure("ends_on_tonic", signed_in_a), {0}));
    EXPECT_TRUE(agree(measure("ends_on_tonic", signed_in_a, with("key", "signature")), {1}));
}

} // namespace
} // namespace rostrum::test
