#include "contents.hpp"
#include "support/errors.hpp"
#include "support/program.hpp"
#include "support/tunes.hpp"

#include <support/files.hpp>

#include <fstream>

namespace rostrum::test {

using corpus::Corpus;

TEST(Source, ListsMusicInOrderAndPassesOverTheRest) {
    const Scratch scratch;
    for (const char* name :
         {"set[1]/b.MID", "set[1]/a/z.mid", "set[1]/.hidden.mid", "set[1]/__MACOSX/x.mid"}) {
        write_piece(scratch, name, conformance::ordinary_piece(1));
    }
    scratch.write("set[1]/notes.txt", "not music");
    scratch.write("set[1]/tunes.abc", "X:1\nK:C\nCDE|\n\nX:7\nK:G\nGAB|\n");
    fs::create_directory_symlink(scratch / "set[1]", scratch / "set[1]/a/loop");
    EXPECT_EQ(names_of(Corpus::open(scratch / "set[1]")),
              (Names{"a/z.mid", "b.MID", "tunes.abc#1", "tunes.abc#7"}));
    EXPECT_EQ(names_of(Corpus::open(scratch / "set[1]/*.MID")), Names{"b.MID"});
    EXPECT_EQ(names_of(Corpus::open(scratch / "set[1]/**/*.mid")), Names{"a/z.mid"});
    EXPECT_EQ(names_of(Corpus::open(scratch / "set[1]/t*")), (Names{"tunes.abc#1", "tunes.abc#7"}));
    EXPECT_EQ(names_of(Corpus::open(scratch / "set[1]/[a]")).front(), "a/loop/b.MID");
    Names fetched;
    Corpus::open(scratch / "set[1]").for_each_named({"tunes.abc#7"}, [&](const Piece& piece) {
        fetched.emplace_back(piece.name());
    });
    EXPECT_EQ(fetched, Names{"tunes.abc#7"});
}

TEST(Source, SkipsAndNamesAnUnreadableFile) {
    const Scratch scratch;
    const std::string folder = write_tunes(scratch, "tunes", 2);
    scratch.write("tunes/cut.mid", read_file(scratch / "tunes/100.mid").substr(0, 100));
    const corpus::Tally tally = Corpus::open(folder).for_each([](const Piece&) {});
    EXPECT_EQ(tally.pieces, 2);
    ASSERT_EQ(tally.skipped.size(), 1);
    EXPECT_EQ(tally.skipped[0].name, "cut.mid");
    EXPECT_TRUE(holds(message_of([&] { names_of(Corpus::open(scratch / "tunes/cut.mid")); }),
                      {"nothing readable"}));
}

TEST(Source, ReadsAnArchiveLikeItsFolder) {
    const Scratch scratch;
    const std::string folder = write_tunes(scratch, "tunes", 3);
    ASSERT_EQ(
        run_program(scratch, {"tar", "czf", "tunes.tar.gz", "--sort=name", "-C", "tunes", "."})
            .status,
        0);
    EXPECT_EQ(Corpus::open(scratch / "tunes.tar.gz").digest(), Corpus::open(folder).digest());
    EXPECT_EQ(names_of(Corpus::open(scratch / "tunes.tar.gz")),
              (Names{"100.mid", "101.mid", "102.mid"}));
}

TEST(Source, MatchesAGlobPartByPart) {
    const Scratch scratch;
    for (const char* name : {"g/latest/x.mid", "g/test/a.mid", "g/u/test/b.midi", "g/test/v/c.mid"})
        write_piece(scratch, name, conformance::ordinary_piece(1));
    EXPECT_EQ(names_of(Corpus::open(scratch / "g/**/test/*.mid")), Names{"test/a.mid"});
    EXPECT_EQ(names_of(Corpus::open(scratch / "g/**/{a,b}.{mid,midi}")),
              (Names{"test/a.mid", "u/test/b.midi"}));
}

TEST(Source, ReadsArchivesInAFolderAndNamesWhatItCannotRead) {
    const Scratch scratch;
    write_tunes(scratch, "tunes", 1);
    scratch.write("tunes/fugue.KRN", "**kern");
    ASSERT_EQ(
        run_program(scratch, {"tar", "cf", "a.tar", "--sort=name", "-C", "tunes", "."}).status, 0);
    fs::rename(scratch / "a.tar", scratch / "tunes/a.tar");
    write_piece(scratch, "tunes/100.mid", conformance::ordinary_piece(1)); // Only its name is alike
    EXPECT_EQ(names_of(Corpus::open(scratch / "tunes/*.tar")), Names{"a.tar/100.mid"});
    const corpus::Tally tally = Corpus::open(scratch / "tunes").for_each([](const Piece&) {});
    EXPECT_EQ(tally.offered, 2);
    ASSERT_EQ(tally.unsupported, 2);
    EXPECT_EQ(tally.skipped[0].name, "a.tar/fugue.KRN");
    scratch.write("tunes/packed.mid.gz", "");
    scratch.write("tunes/log.gz", "");
    EXPECT_EQ(Corpus::open(scratch / "tunes").for_each([](const Piece&) {}).unsupported, 3);
    EXPECT_EQ(names_of(Corpus::open(scratch.write("a.txt", "X:1\nK:C\nCDE|\n"))), Names{"a.txt"});
}

TEST(Source, ReadsAnUnpackedArchiveOnce) {
    for (const std::string place : {"", "songs.v2/", "renamed/"}) {
        const Scratch scratch;
        write_tunes(scratch, "packed", 3);
        write_tunes(scratch, "set/all/" + place, 2);
        ASSERT_EQ(
            run_program(scratch, {"tar", "czf", "set/all/songs.v2.tar.gz", "-C", "packed", "."})
                .status,
            0);
        Names names = names_of(Corpus::open(scratch / "set"));
        std::ranges::sort(names);
        Names expected{"all/" + place + "100.mid", "all/" + place + "101.mid",
                       "all/songs.v2.tar.gz/102.mid"};
        std::ranges::sort(expected);
        EXPECT_EQ(names, expected);
        EXPECT_EQ(names_of(Corpus::open(scratch / "set/all/*.gz")).size(), 3);
    }
}

TEST(Source, NamesAnUnreadableSubfolder) {
    const Scratch scratch;
    write_tunes(scratch, "tunes", 1);
    const fs::path locked = write_tunes(scratch, "tunes/locked", 1);
    fs::permissions(locked, fs::perms::none);
    const corpus::Tally tally = Corpus::open(scratch / "tunes").for_each([](const Piece&) {});
    const bool can_read = std::ifstream(locked / "100.mid").is_open();
    fs::permissions(locked, fs::perms::owner_all);
    if (can_read) GTEST_SKIP() << "this user can read any folder";
    ASSERT_EQ(tally.skipped.size(), 1);
    EXPECT_EQ(tally.skipped[0].name, "locked/");
}

TEST(Source, KeepsSamplesOutOfTheMusicAroundThem) {
    const Scratch scratch;
    write_tunes(scratch, "real", 1);
    write_tunes(scratch, "real/runs/a", 1, 200);
    scratch.write("real/runs/a/.rostrum-pieces", "0123 200.mid\n");
    EXPECT_EQ(names_of(Corpus::open(scratch / "real")), Names{"100.mid"});
    EXPECT_EQ(names_of(Corpus::open(scratch / "real/**/*.mid")), Names{"100.mid"});
    EXPECT_EQ(names_of(Corpus::open(scratch / "real/runs")), Names{"a/200.mid"});
    EXPECT_EQ(names_of(Corpus::open(scratch / "real/{*.mid,runs/*}")), Names{"100.mid"});
    EXPECT_EQ(names_of(Corpus::open(scratch / "real/*/*/*.mid")), Names{"runs/a/200.mid"});
    EXPECT_EQ(names_of(Corpus::open(scratch / "real/{*.mid,runs/a}")).size(), 2);
    scratch.write("real/runs/a/.rostrum-unfinished", "");
    EXPECT_TRUE(holds(message_of([&] { Corpus::open(scratch / "real/runs"); }), {"not finish"}));
}

TEST(Source, IsKnownByContentAndNoticesAChangeMidRun) {
    const Scratch scratch;
    const Corpus here = Corpus::open(write_tunes(scratch, "here", 3));
    EXPECT_EQ(here.digest(), Corpus::open(write_tunes(scratch, "there", 3)).digest());
    write_piece(scratch, "here/100.mid", conformance::ordinary_piece(9));
    EXPECT_NE(here.digest(), Corpus::open(scratch / "here").digest());
    EXPECT_TRUE(holds(message_of([&] { names_of(here); }), {"changed during the run"}));
}

} // namespace rostrum::test
