#include <rostrum/builder.hpp>
#include <rostrum/value.hpp>

#include <gtest/gtest.h>

namespace rostrum {

TEST(Score, PutsDrumsLastAndDropsEmptyTracks) {
    Score score =
        PieceBuilder().drums().note(36).track("silent").track("lead").melody({64, 60}).build();
    const Piece piece = score.view();
    ASSERT_EQ(piece.tracks().size(), 1);
    EXPECT_EQ(piece.tracks()[0].name(), "lead");
    EXPECT_EQ(piece.tracks()[0].position, 1);
    EXPECT_EQ(piece.notes().size(), 2);
    ASSERT_EQ(piece.drums().size(), 1);
    EXPECT_EQ(piece.drums()[0].notes()[0].pitch, 36);
}

TEST(Score, GroupsAPlayedChordButNotANoteThirtyMillisecondsLate) {
    // At 120 bpm a quarter is half a second, so 0.04 quarters are 20 ms.
    Score score = PieceBuilder(1000).note(60).at(0.04).note(72).at(0.06).note(64).build();
    const Track& track = score.view().tracks()[0];
    ASSERT_EQ(track.onsets().size(), 2);
    EXPECT_EQ(track.top(track.onsets()[0]).pitch, 72);
    EXPECT_DOUBLE_EQ(track.onsets()[1].seconds, 0.03);
}

TEST(Score, TheLastTempoOfATickWins) {
    Score score = PieceBuilder().note(60).tempo(30).tempo(60).note(62).build();
    const Piece piece = score.view();
    EXPECT_DOUBLE_EQ(piece.seconds(960), 1.5);
    EXPECT_EQ(piece.tick_at(1.5), 960);
}

TEST(Score, PoolsTracksInTimeOrder) {
    Score score =
        PieceBuilder().track().rest(2).note(60).track().note(61).track().rest(1).note(62).build();
    const auto notes = score.view().pooled().notes();
    ASSERT_EQ(notes.size(), 3);
    EXPECT_EQ((std::vector<int>{notes[0].pitch, notes[1].pitch, notes[2].pitch}),
              (std::vector{61, 62, 60}));
}

TEST(Value, CrossesTheBoundaryUnchanged) {
    const Value tree = Value::object({{"list", Value::list({1, "two", true, nullptr})},
                                      {"packed", std::vector{0.5, 2.0}},
                                      {"inner", Value::object({{"x", 0.25}})}});
    EXPECT_EQ(Value::from_abi(*AbiValue(tree).get()), tree);
    EXPECT_THROW(tree["list"].text(), Error);
}

} // namespace rostrum
