#include "contents.hpp"
#include "support/errors.hpp"
#include "support/tunes.hpp"

#include <support/files.hpp>

namespace rostrum::test {

using corpus::Corpus;
using corpus::Document;

TEST(Memory, NamesEveryPieceOnce) {
    std::vector<Score> scores(4, conformance::ordinary_piece(1));
    scores[0].name = "";
    scores[1].name = scores[2].name = "a";
    scores[3].name = "a (2)";
    const Corpus pieces = Corpus::of(scores);
    EXPECT_EQ(names_of(pieces), (Names{"0", "a", "a (2)", "a (2) (2)"}));
    Names fetched;
    pieces.for_each_named({"a"}, [&](const Piece& piece) { fetched.emplace_back(piece.name()); });
    EXPECT_EQ(fetched, Names{"a"});
    EXPECT_TRUE(pieces.files().empty());
}

TEST(Memory, IsUnchangedByAPass) {
    const Corpus pieces = Corpus::of(std::vector{conformance::ordinary_piece(1)});
    pieces.map([](Score& score) -> corpus::Commit {
        score.notes.clear();
        return {};
    });
    EXPECT_EQ(scores_of(pieces).at(0).notes.size(), conformance::ordinary_piece(1).notes.size());
}

TEST(Memory, IsKnownByContent) {
    const auto digest_after = [](const std::function<void(Score&)>& change) {
        Score score = conformance::ordinary_piece(1);
        change(score);
        return Corpus::of(std::vector{score}).digest();
    };
    const std::string plain = digest_after([](Score&) {});
    EXPECT_EQ(plain, digest_after([](Score& score) { std::ranges::reverse(score.notes); }));
    EXPECT_NE(plain, digest_after([](Score& score) { score.notes[3].velocity ^= 1U; }));
    EXPECT_NE(plain, digest_after([](Score& score) { score.add_tempo(10, 99); }));
    EXPECT_NE(plain, digest_after([](Score& score) { score.tracks[0].is_given = true; }));
    EXPECT_NE(plain, digest_after([](Score& score) { score.origin = "elsewhere"; }));
}

TEST(Memory, SkipsAScoreThatNoReaderWouldGive) {
    std::vector<Score> scores(6, conformance::ordinary_piece(1));
    scores[1].notes[0].track = 99;
    scores[2].notes[0].pitch = 200;
    scores[3].ticks_per_quarter = 0;
    scores[4].metres.push_back({0, 4, 0});
    scores[5].add_tempo(0, 0);
    const corpus::Tally tally = Corpus::of(scores).for_each([](const Piece&) {});
    EXPECT_EQ(tally.pieces, 1);
    ASSERT_EQ(tally.skipped.size(), 5);
    EXPECT_EQ(tally.skipped[0].reason, "it has a note on no track");
}

TEST(Memory, ReadsDocumentsAsTheSameFiles) {
    const Scratch scratch;
    const std::string folder = write_tunes(scratch, "tunes", 1);
    const std::string book = "X:1\nK:C\nCDE|\n\nX:7\nK:G\nGAB|\n";
    scratch.write("tunes/book.abc", book);
    const Corpus files = Corpus::open(folder);
    const Corpus documents = Corpus::of(
        std::vector<Document>{{"100.mid", formats::Format::midi, read_file(folder + "/100.mid")},
                              {"book.abc", formats::Format::abc, book}});
    EXPECT_EQ(names_of(documents), (Names{"100.mid", "book.abc#1", "book.abc#7"}));
    EXPECT_EQ(documents.digest(), files.digest());
    EXPECT_EQ(files.files(), (std::vector<fs::path>{folder + "/100.mid", folder + "/book.abc"}));
}

} // namespace rostrum::test
