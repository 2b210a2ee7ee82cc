#include "contents.hpp"
#include "corpus/selector.hpp"
#include "corpus/subsets.hpp"
#include "corpus/transforms.hpp"
#include "support/errors.hpp"
#include "support/tunes.hpp"

#include <rostrum/builder.hpp>
#include <rostrum/music/bars.hpp>
#include <rostrum/music/edit.hpp>
#include <support/json_text.hpp>

namespace rostrum::test {

using corpus::Corpus;

TEST(Split, KeepsDuplicatesTogetherAndOldPiecesWhereTheyWere) {
    const Scratch scratch;
    const std::string folder = write_tunes(scratch, "tunes", 100);
    const auto before = corpus::split(Corpus::open(folder), 0.1, 0.3, 7);
    const Names test = names_of(before.test);
    EXPECT_EQ(test.size() + names_of(before.valid).size() + names_of(before.train).size(), 100);
    EXPECT_NEAR(static_cast<double>(test.size()), 30, 12);
    Names expected = test;
    for (int seed = 100; seed < 200; ++seed) {
        const std::string name = std::to_string(seed) + ".mid";
        Score copy = conformance::ordinary_piece(seed, 16, 96);
        transpose(copy, 3);
        write_piece(scratch, "tunes/copy" + name, copy);
        if (std::ranges::count(test, name) > 0) expected.push_back("copy" + name);
    }
    EXPECT_EQ(names_of(corpus::split(Corpus::open(folder), 0.1, 0.3, 7).test), expected);
}

TEST(Split, HoldsOutATenthButNeverTheOnlyPiece) {
    const Scratch scratch;
    for (const auto& [count, held] : {std::pair(1, 0), {2, 1}, {40, 4}}) {
        const auto parts =
            corpus::hold_out(Corpus::open(write_tunes(scratch, std::to_string(count), count)), 0);
        EXPECT_EQ(names_of(parts.valid).size(), held);
        EXPECT_EQ(names_of(parts.train).size(), count - held);
    }
}

TEST(Take, DrawsByTheSeedOrTakesTheFirst) {
    const Scratch scratch;
    const Corpus all = Corpus::open(write_tunes(scratch, "tunes", 30));
    EXPECT_EQ(names_of(corpus::take(all, 2, std::nullopt)), (Names{"100.mid", "101.mid"}));
    EXPECT_EQ(names_of(corpus::take(all, 5, 1)).size(), 5);
    EXPECT_NE(names_of(corpus::take(all, 5, 1)), names_of(corpus::take(all, 5, 2)));
}

TEST(Select, ChoosesTracksEveryWay) {
    const Scratch scratch;
    const Corpus one = Corpus::open(write_tunes(scratch, "tunes", 1));
    const auto chosen = [&](const char* selector) {
        Names names;
        Score score = scores_of(corpus::select(one, selector)).at(0);
        for (const Track& track : score.view().tracks()) names.emplace_back(track.name());
        return names;
    };
    EXPECT_EQ(chosen("all"), (Names{"Melody", "Chords", "Bass", "Pad"}));
    EXPECT_EQ(chosen("first"), Names{"Melody"});
    EXPECT_EQ(chosen("melody,2"), (Names{"Melody", "Bass"}));
    EXPECT_EQ(chosen("guitar"), Names{"Chords"});
    EXPECT_EQ(chosen("chords"), Names{"Chords"});
    EXPECT_EQ(chosen("drums"), Names{"Drums"});
    EXPECT_TRUE(holds(message_of([&] { chosen("family:gitar"); }), {"did you mean 'guitar'"}));
}

TEST(Select, KeepsTheLengthOfThePiece) {
    Score score = PieceBuilder().track("short").note(72, 4).track("long").note(48, 16).build();
    corpus::Selector("short").apply(score);
    EXPECT_EQ(Bars(score.view()).count(), 4);
}

TEST(Excerpt, StartsAfterTheUpbeatAndThePrimerAndCountsShortPieces) {
    const Scratch scratch;
    write_piece(scratch, "in/upbeat.mid",
                PieceBuilder().rest(3).note(55).melody({60, 62, 64}, 4).build());
    Score continued = PieceBuilder().melody({70, 71, 72}, 4).build();
    continued.primer_end = 4 * continued.ticks_per_quarter;
    write_piece(scratch, "in/continued.mid", continued);
    write_piece(scratch, "in/short.mid", PieceBuilder().note(60, 4).build());
    std::vector<int> pitches;
    const auto tally = corpus::excerpt(Corpus::open(scratch / "in"), {.length = 2})
                           .for_each([&](const Piece& piece) {
                               for (const Note& note : piece.notes()) pitches.push_back(note.pitch);
                           });
    EXPECT_EQ(pitches, (std::vector{71, 72, 60, 62}));
    ASSERT_EQ(tally.skipped.size(), 1);
    EXPECT_EQ(tally.skipped[0].reason, "shorter than 2 bars");
    EXPECT_EQ(
        names_of(corpus::excerpt(Corpus::open(scratch / "in/continued.mid"), {false, 0, 1.5, 9})),
        (Names{"continued.mid#1", "continued.mid#2"}));
}

TEST(Excerpt, GivesThoseOfOnePieceOneOrigin) {
    Score answer = PieceBuilder().melody({60, 62}, 4).build();
    Score alone = answer;
    Score brief = PieceBuilder().note(60, 4).build();
    answer.origin = "primer";
    alone.name = "alone";
    Names origins;
    const Corpus pieces = Corpus::of({answer, alone, brief});
    for (const Score& part : scores_of(corpus::excerpt(pieces, {.length = 1, .count = 2})))
        origins.push_back(part.origin);
    EXPECT_EQ(origins, (Names{"primer", "primer", "alone", "alone", ""}));
}

TEST(Transpose, MovesEachPieceToOneKeyAndLeavesTheDrums) {
    const Scratch scratch;
    const Corpus in_c = Corpus::open(write_tunes(scratch, "tunes", 1));
    const Score original = scores_of(in_c).at(0);
    const Score moved =
        scores_of(corpus::transpose_to(corpus::transpose_by(in_c, 5), corpus::parse_key("Bm")))
            .at(0);
    EXPECT_EQ(moved.notes.front().pitch, original.notes.front().pitch + 2);
    EXPECT_EQ(moved.notes.back().pitch, original.notes.back().pitch);
    EXPECT_THROW(corpus::parse_key("H"), UsageError);
}

TEST(Filter, KeepsWhatMeetsEveryCondition) {
    const Scratch scratch;
    write_tunes(scratch, "tunes", 1);
    write_piece(scratch, "tunes/jig.mid",
                PieceBuilder().metre(6, 8).melody({69, 71, 72, 76, 72, 69}, 0.5).build());
    const auto kept = [&](const char* json) {
        return names_of(corpus::filter(Corpus::open(scratch / "tunes"), parse_json(json)));
    };
    EXPECT_EQ(kept(R"({"metre": ["6/8"]})"), Names{"jig.mid"});
    EXPECT_EQ(kept(R"({"mode": "major", "min_bars": 16})"), Names{"100.mid"});
    EXPECT_EQ(kept(R"({"name": "j*", "min_notes": 7})"), Names{});
}

} // namespace rostrum::test
