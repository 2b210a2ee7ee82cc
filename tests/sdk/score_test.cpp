#include <rostrum/builder.hpp>
#include <rostrum/random.hpp>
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

TEST(Score, GroupsOnsetsByTheirSecondsThroughAnyChangesOfTempo) {
    Random random(1);
    for (int trial = 0; trial < 200; ++trial) {
        Score score;
        score.add_track();
        for (int change = 0; change < trial % 40; ++change)
            score.add_tempo(random.between(0, 900), random.between(20, 400));
        for (int note = 0; note < 40; ++note) {
            const Tick start = random.between(0, 1000);
            score.add_note(0, start, start + random.between(0, 3), random.between(0, 3));
        }
        const Piece piece = score.view();
        const Track& track = piece.tracks()[0];
        std::span<const Note> rest = track.notes();
        for (const Onset& onset : track.onsets()) {
            ASSERT_EQ(track.notes(onset).data(), rest.data());
            const double seconds = piece.seconds(rest[0].start);
            const auto is_within = [&](const Note& note) {
                return piece.seconds(note.start) - seconds < onset_window_seconds;
            };
            const auto rank = [](const Note& note) { return std::pair(note.pitch, length(note)); };
            EXPECT_NEAR(onset.seconds, seconds, 1e-12);
            ASSERT_EQ(onset.count, std::ranges::count_if(rest, is_within));
            EXPECT_EQ(&track.top(onset), &*std::ranges::max_element(track.notes(onset), {}, rank));
            rest = rest.subspan(onset.count);
        }
        EXPECT_TRUE(rest.empty());
    }
}

TEST(Value, BorrowsNumbersButItsCopiesOwnThem) {
    const Value original = Value::list({std::vector{1.0, 2.0}});
    const AbiValue lent(original);
    const Value borrowed = Value::from_abi(*lent.get(), /*borrows=*/true);
    Value copy;
    copy = borrowed;
    const auto numbers_of = [](const Value& list) { return list.items()[0].packed().data(); };
    EXPECT_EQ(numbers_of(borrowed), numbers_of(original));
    EXPECT_NE(numbers_of(copy), numbers_of(original));
    EXPECT_EQ(copy, original);
}

TEST(Value, CrossesTheBoundaryUnchanged) {
    const Value tree = Value::object({{"list", Value::list({1, "two", true, nullptr})},
                                      {"packed", std::vector{0.5, 2.0}},
                                      {"inner", Value::object({{"x", 0.25}})}});
    EXPECT_EQ(Value::from_abi(*AbiValue(tree).get()), tree);
    EXPECT_THROW(tree["list"].text(), Error);
}

} // namespace rostrum
