#include <rostrum/builder.hpp>
#include <rostrum/music/grid.hpp>
#include <rostrum/music/key.hpp>
#include <rostrum/music/top_line.hpp>

#include <gtest/gtest.h>

namespace rostrum {

TEST(Bars, FollowTheMetreMapAfterAPickup) {
    Score score = PieceBuilder().metre(1, 4).note(60).metre(6, 8).note(62, 6).build();
    const Bars bars(score.view());
    EXPECT_EQ(bars.count(), 3);
    EXPECT_EQ(bars.start(2), 4 * 480);
    EXPECT_EQ(bars.index_at(4 * 480 - 1), 1);
    EXPECT_EQ(main_metre(score.view()).numerator, 6);
}

TEST(TopLine, PassesOverAccompanimentUnderAHeldNote) {
    Score score = PieceBuilder().chord({48, 72}, 2).at(1).note(55).note(74).build();
    const auto line = top_line(score.view().tracks()[0]);
    ASSERT_EQ(line.size(), 2);
    EXPECT_EQ(line[0].pitch, 72);
    EXPECT_EQ(line[1].pitch, 74);
}

TEST(Key, IsFoundFromTheNotes) {
    Score major = PieceBuilder().melody({62, 64, 66, 67, 69, 71, 73, 74, 69, 66, 62}).build();
    EXPECT_EQ(find_key(major.view().notes()), (Key{2, false}));
    Score minor = PieceBuilder().melody({69, 71, 72, 74, 76, 77, 80, 81, 76, 72, 69}).build();
    EXPECT_EQ(find_key(minor.view().notes()), (Key{9, true}));
    Score drone = PieceBuilder().melody({64, 76, 64}).build();
    EXPECT_EQ(find_key(drone.view().notes()), (Key{4, false}));
}

TEST(Quantize, FindsThePhaseAndTheDownbeat) {
    PieceBuilder builder;
    builder.metre(1, 4).rest(1.1);
    for (int bar = 0; bar < 8; ++bar) builder.note(48, 2).melody({60, 62, 64, 65}, 0.5);
    Score score = builder.build();
    EXPECT_FALSE(lies_on_grid(score.view()));
    quantize(score);
    const Piece piece = score.view();
    EXPECT_TRUE(lies_on_grid(piece));
    for (const Note& note : piece.notes()) EXPECT_EQ(note.start % (4 * 480) == 0, note.pitch == 48);
}

TEST(Sustain, HoldsANoteUntilThePedalLiftsOrItIsStruckAgain) {
    Score score = PieceBuilder().melody({60, 64, 60}).rest(2).note(67).build();
    score.pedal = {{100, 0, 127}, {1920, 0, 0}};
    apply_sustain(score);
    std::vector<Tick> ends;
    for (const Note& note : score.view().notes()) ends.push_back(note.end);
    EXPECT_EQ(ends, (std::vector<Tick>{960, 1920, 1920, 2880}));
}

TEST(Slice, KeepsTheTempoAndTheBarlines) {
    Score score = PieceBuilder().tempo(60).metre(3, 4).melody({60, 61, 62, 63, 64, 65}).build();
    Score part;
    slice(score.view(), 960, 2160, part);
    const Piece piece = part.view();
    EXPECT_EQ(piece.notes().size(), 3);
    EXPECT_DOUBLE_EQ(piece.seconds(piece.end()), 2.5);
    EXPECT_EQ(Bars(piece).start(1), 480);
}

} // namespace rostrum
