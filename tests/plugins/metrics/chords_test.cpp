#include "checks.hpp"

#include <rostrum/music/chords.hpp>

namespace rostrum::test {
namespace {

using Chords = std::vector<std::optional<Chord>>;

Chords chords_in_c(const PieceBuilder& builder) {
    Score score = builder.build();
    const Piece piece = score.view();
    return infer_chords(piece.pooled().notes(), chord_edges(Bars(piece)), Key{0, false});
}

TEST(Chroma, SplitsHeldNotesBetweenStretches) {
    Score score = PieceBuilder(1).note(60, 10).at(1).note(72, 2).at(5).note(62, 3).build();
    ChromaReader reader(score.view().notes());
    EXPECT_EQ(reader.read_to(2), (Chroma{3}));
    EXPECT_EQ(reader.read_to(6), (Chroma{5, 0, 1}));
    EXPECT_EQ(reader.read_to(20), (Chroma{4, 0, 2}));
    EXPECT_EQ(reader.read_to(30), Chroma{});
}

TEST(Chords, FullChordsAreNamedInOrOutOfTheKey) {
    using enum Chord::Quality;
    const auto piece = PieceBuilder()
                           .chord({57, 60, 64}, 2)
                           .chord({62, 66, 69}, 2)
                           .rest(2)
                           .chord({55, 59, 62, 65}, 2)
                           .chord({59, 62, 65}, 2)
                           .chord({61, 64, 68}, 2);
    EXPECT_EQ(chords_in_c(piece),
              (Chords{Chord{9, minor}, Chord{2, major}, std::nullopt, Chord{7, seventh},
                      Chord{11, diminished}, Chord{1, minor}}));
}

TEST(Chords, ALoneLineTakesTheMainChordsOfItsKey) {
    EXPECT_EQ(chords_in_c(PieceBuilder().metre(3, 4).melody({64, 69, 62}, 3)),
              (Chords{Chord{0}, Chord{5}, Chord{7}}));
}

} // namespace
} // namespace rostrum::test
