// ABC as models write it: in tokens, as converted scores, and inside a reply.
#include "written_music.hpp"

#include <gtest/gtest.h>

namespace rostrum::formats::test {
namespace {

std::string described(const std::string& abc) {
    return describe(read_piece(Format::abc, abc));
}

/// The pitches of each tune of a book, with "; " after each.
std::string book(const std::string& text) {
    std::string all;
    for (const auto& [label, abc] : tunes_of(text))
        all += names_of(read_piece(Format::abc, abc)) + "; ";
    return all;
}

TEST(AbcOfModels, BlanksBetweenTokensChangeNothing) {
    EXPECT_EQ(describe(tune("|: ^ c ' 3 /2 z /2 | ( 3 A B , / 2 c | [ C 2 E 2 ] /2 > [ D F ] |1 G "
                            "2 - :| |2 Z 2 |")),
              describe(tune("|:^c'3/2z/2|(3AB,/2c|[C2E2]/2>[DF]|1G2-:||2Z2|")));
}

TEST(AbcOfModels, ABookNeedsNoNumbers) {
    EXPECT_EQ(book("M:2/4\nK:Gmaj\nF|\n\nM:3/4\nK:Cmaj\nF|\n\n\nL:1/8\nM:3/4\nK:Fmaj\nB|"),
              "F#4; F4; Bb4; ");
    EXPECT_EQ(book("M:2/4\nK:Gmaj\nF|\nM:3/4\nK:Cmaj\nF|\nM:3/4\nK:Gmaj\nF|"), "F#4; F4; F#4; ");
    EXPECT_EQ(book("[M:2/4] [K:Gmaj] F |\n[M:2/4] [K:Cmaj] F |"), "F#4; F4; ");
    EXPECT_EQ(book("%%score 1\nM:2/4\nK:G\nV:1\n[V:1]F|]\n%%score 1\nM:2/4\nK:C\nV:1\n[V:1]F|]"),
              "F#4; F4; ");
    EXPECT_EQ(book("M:2/4\nK:G\nF|\nM:2/4\nK:C\n[M:1/4]F|"), "F#4; F4; ");
    EXPECT_EQ(book("K:G\nF|\n\nK:C\nF|"), "F#4; F4; ");
    EXPECT_EQ(book("T:One\nK:G\nF|\nT:Two\nK:C\nF|"), "F#4; F4; ");
    EXPECT_EQ(book("M:2/4 K:Gmaj F 2 |\nM:2/4 K:Cmaj F 2 |\n"), "F#4; F4; ");
    EXPECT_EQ(book("[M:2/4]\n[K:Gmaj]\nF|\n\n[M:2/4] [K:Cmaj] F|"), "F#4; F4; ");
    EXPECT_EQ(book("One:\n```\nM:2/4\nK:G\nF|\n```\nAnd another:\n```\nM:2/4\nK:C\nF|\n```"),
              "F#4; F4; ");
}

TEST(AbcOfModels, AChangeWithinATuneStartsNoOther) {
    EXPECT_EQ(book("M:2/4\nK:G\nF||\nM:3/4\nK:C\nF|"), "F#4 F4; ");
    EXPECT_EQ(book("T:One\nM:2/4\nK:G\nF|\nM:3/4\nK:C\nF|"), "F#4 F4; ");
    EXPECT_EQ(book("M:2/4\nK:G\nF|\n[M:3/4][K:C]F|"), "F#4 F4; ");
    EXPECT_EQ(tunes_of("M:2/4\nK:G\nV:1\nF|\nV:2\nM:2/4\nK:G\nF|").size(), 1);
    EXPECT_EQ(book("M:2/4\nK:G\nF|\n\nK:C\nF|"), "F#4 F4; ");
    EXPECT_EQ(book("X:1\nK:G\nF|\n\nM:3/4\nK:C\nF|"), "F#4 F4; ");
    EXPECT_EQ(book("M:2/4\nK:G\nF | M:3/4 K:Cmaj F |"), "F#4 F4; ");
    EXPECT_EQ(book("M:2/4\nK:G\nF |\nG | M:3/4 K:Cmaj F |"), "F#4 G4 F4; ");
    EXPECT_EQ(tunes_of("M:2/4\nK:G\nV:1\nF|\n\nV:2\nL:1/4\nK:G bass\nF|").size(), 1);
}

TEST(AbcOfModels, ATuneMayStandOnOneLine) {
    const std::string clean = described("X:1\nM:C|\nL:1/4\nQ:1/4=80\nK:Bm\n|:\"Bm\"B,2 d=c|f4:|\n");
    for (const char* text : {
             "X:1 T:A small tune M:C| L:1/4 Q:1/4=80 K:Bm |:\"Bm\"B,2 d=c|f4:|",
             "X: 1 M: C| L: 1/4 Q: 1/4 = 80 K: B minor clef=treble |: \"Bm\"B,2 d=c | f4 :|",
             "Try this: X:1 M:C| L:1/4 Q:80 K:Bm|:\"Bm\"B,2 d=c|f4:| Have fun!",
             "X:1\nM:C|\nL:1/4\nQ:80\nK:Bm \"Bm\"B,2 d=c|f4:|",
             "X:1\nM:C|\nL:1/4\nQ:80\nK:Bm\nV:1 \"Bm\"B,2 d=c|f4:|",
             "```abc X:1 M:C| L:1/4 Q:80 K:Bm |:\"Bm\"B,2 d=c|f4:|```",
         }) {
        EXPECT_EQ(described(text), clean) << text;
    }
    EXPECT_EQ(book("X:1\u00A0K:G\u00A0F|"), "F#4; ");
    EXPECT_EQ(book("X:1 K:G F| X:2 K:C F|"), "F#4; F4; ");
}

TEST(AbcOfModels, NeitherThoughtsNorExplanationsAreTunes) {
    EXPECT_EQ(book("<think>\nX:1\nK:C\nG|\n</think>\nX:1\nK:G\nF|]"), "F#4; ");
    EXPECT_EQ(book("X:1\nK:G\nF|]\n\nWhere:\nX: reference number\nT: title\nK: key"), "F#4; ");
}

TEST(AbcOfModels, AConvertersDrumMapMakesDrums) {
    const Score score = tune("V:1 bass map=perc\nI:percmap E, c 38 normal\nV:1\nE,2|]");
    ASSERT_EQ(score.notes.size(), 1);
    EXPECT_TRUE(score.tracks.at(score.notes[0].track).is_drums);
    EXPECT_EQ(score.notes[0].pitch, 38);
}

TEST(AbcOfModels, ProseIsNoMusic) {
    const std::string clean = describe(tune("CD|E2|]"));
    for (const char* music :
         {"CD|E2|] A bad ending, I admit.", "CD|E2|] G4 would be higher | or not",
          "CD|E2| Add a fade-out here", "CD|E2 (hold it)", "Verse 1: CD|E2|]",
          "Part A\nCD|\nPart B:\nE2|]", "CD|E2|]\nTHE END", "CD|E2|] A bad ace!",
          "CD|E2|]\nChords: C | G |", "<s> CD|E2|] </s>", "CD|E2|]<|endoftext|>",
          "CD|E2|]\nA coda\nA B A", "CD|E2|]\nUse |: and :| for repeats, and |] to end.",
          "CD|E2|]\n这是 C 大调", "CD|E2|]\n```\n| Bar | Chord |\n|---|---|\n| 1 | C |",
          "CD|\n\nChorus:\nE2|]", "A: CD|\nB: E2|]", "CD|!poco rit. a la fin!E2|]"}) {
        EXPECT_EQ(describe(tune(music)), clean) << music;
    }
    EXPECT_EQ(book("> X:1\n> K:G\n> F|\n\nX:1 is the number of the tune.\nK:G is its key."),
              "F#4; ");
    EXPECT_EQ(letters("VCD|Ief|"), "CDEF");
    EXPECT_EQ(letters("C2|]\nuD \\\n|E2|]\nFG\n|A2|]"), "CDEFGA");
}

TEST(AbcOfModels, AnAccidentalOfAConvertedScoreKeepsToItsOctave) {
    for (const char* header :
         {"%%score 1\nK:C", "I:linebreak $\nK:C", "K:C\nV:1 treble", "K:C\nV:1 nm=\"Oboe\""}) {
        EXPECT_EQ(pitches("_B/b/B/B,/|", header), "Bb4 B5 Bb4 B3") << header;
    }
    EXPECT_EQ(pitches("_Bb|", "%%propagate-accidentals pitch\n%%score 1\nK:C"), "Bb4 Bb5");
}

TEST(AbcOfModels, AWrongBarShiftsNoVoice) {
    const Score score = tune("V:1\nc|d2|e3|f2|\nV:2\nC2|Z2|F2|");
    EXPECT_EQ(notes_of(score, 0),
              (Notes{{0, 480, 72}, {960, 1920, 74}, {1920, 3360, 76}, {3360, 4320, 77}}));
    EXPECT_EQ(notes_of(score, 1), (Notes{{0, 960, 60}, {3360, 4320, 65}}));
}

TEST(AbcOfModels, VoicesWithBarlinesOfTheirOwnKeepTheirTime) {
    EXPECT_EQ(notes_of(tune("V:1\nc2|d2|e2|f2|\nV:2\nC2 D2|E2|F2|"), 1).back(),
              (std::array<Tick, 3>{2880, 3840, 65}));
}

TEST(AbcOfModels, InterleavedLinesMayLeaveRestingVoicesOut) {
    const std::string full = describe(
        tune("[V:1]c2|[V:2]C2|\n[V:1]d2|[V:2]z2|\n[V:1]z2:|[V:2]E2:|\n[V:1]f2|][V:2]F2|]"));
    EXPECT_EQ(describe(tune("[r:0/3][V:1]c2|[V:2]C2|\n[r:1/2][V:1]d2|\n[r:2/1][V:2]E2:|\n[r:3/"
                            "0][V:1]f2|][V:2]F2|]")),
              full);
    EXPECT_EQ(describe(tune("[V:1]c2|[V:2]C2|\n[V:1]d2|\n[V:1]z2:|[V:2]E2:|\n[V:1]f2|][V:2]F2|]")),
              full);
}

TEST(AbcOfModels, VoicesUnderABraceAreOneTrack) {
    const Score score =
        tune("[V:1]c2|[V:2]E2|[V:3]D2|[V:4]C2|[V:5]B,2|",
             "%%score 1 { ( 2 3 ) | 4 } 5\nK:C\nV:1\nV:2 nm=\"Harp\"\nV:3\nV:4\nV:5");
    ASSERT_EQ(score.tracks.size(), 3);
    EXPECT_EQ(score.tracks[1].name, "Harp");
    EXPECT_EQ(names_of(score, 1), "C4 D4 E4");
    EXPECT_EQ(tune("[V:S]c2|[V:A]E2|", "%%score (S A)\nV:S name=Soprano\nV:A name=Alto\nK:C")
                  .tracks.size(),
              2);
}

TEST(AbcOfModels, AConvertedScoreReadsAsItsMusicXml) {
    const Score abc = read_piece(
        Format::abc,
        "%%score { 1 | 2 }\nL:1/4\nM:2/4\nK:Ddor\nV:1 treble\nV:2 bass\n"
        "[V:1]!ped!D-F-|[V:2]C2|\n[V:1][DF]2!ped-up!!fine!||[V:2]E2-||\n[V:1]E A!D.C.!:|[V:2]x2:|");
    const std::string start = "<tie type='start'/>";
    const std::string stop = "<tie type='stop'/>";
    const Score xml = score_of(
        {measure(
             "<attributes><key><fifths>0</fifths><mode>dorian</mode></key><time><beats>2</beats>"
             "<beat-type>4</beat-type></time></attributes>" +
             direction("<pedal type='start'/>") + note("D", 1, start) + note("F", 1, start) +
             backup(2) + note("C", 2)) +
         measure(note("D", 2, stop) + note("F", 2, "<chord/>" + stop) +
                 direction("<pedal type='stop'/>") + "<sound fine='yes'/>" + backup(2) +
                 note("E", 2, start)) +
         measure(note("E", 1, stop) + note("A", 1) + "<sound dacapo='yes'/>" +
                 barline("<repeat direction='backward'/>"))});
    EXPECT_EQ(describe(abc), describe(xml));
    EXPECT_EQ(names_of(abc), "C4 D4 F4 E4 A4 C4 D4 F4 E4 A4 C4 D4 F4 E4");
}

TEST(AbcOfModels, OnlyATextFileThatIsNamedIsAbc) {
    EXPECT_EQ(format_of_named_file("samples.TXT"), Format::abc);
    EXPECT_EQ(format_of_named_file("song.mid"), Format::midi);
    EXPECT_EQ(format_of("samples.txt"), std::nullopt);
}

} // namespace
} // namespace rostrum::formats::test
