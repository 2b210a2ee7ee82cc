#include "written_music.hpp"

#include <gtest/gtest.h>
#include <rostrum/music/key.hpp>

namespace rostrum::formats::test {
namespace {

TEST(Abc, OctavesAndAccidentals) {
    EXPECT_EQ(pitches("C,, C c c' ^^C __E"), "C2 C4 C5 C6 D4 D4");
    EXPECT_EQ(pitches("^C C c =C C | _B | B"), "C#4 C#4 C#5 C4 C4 Bb4 B4");
    EXPECT_EQ(pitches("^C C c", "%%propagate-accidentals octave\nK:C"), "C#4 C#4 C5");
    EXPECT_EQ(pitches("^C C", "%%propagate-accidentals not\nK:C"), "C#4 C4");
}

TEST(Abc, KeysAndModes) {
    for (const char* key : {"D", "D major", "Bm", "b minor", "Edor", "E Dorian", "AMix", "Glyd",
                            "F#phr", "F♯ phr", "C#loc", "Hp", "C ^f ^c", "D clef=bass"}) {
        EXPECT_EQ(pitches("CDEFGAB", std::string("K:") + key), "C#4 D4 E4 F#4 G4 A4 B4") << key;
    }
    EXPECT_EQ(pitches("CDEFGAB", "K:Bbm"), "C4 C#4 Eb4 F4 F#4 G#4 Bb4");
    EXPECT_EQ(pitches("FCG", "K:G#"), "G4 C#4 G#4");
    EXPECT_EQ(pitches("FCB", "K:D exp _b"), "F4 C4 Bb4");
    EXPECT_EQ(pitches("F [K:G] F [K:bass] F\nK:none\nF"), "F4 F#4 F#4 F4");
    EXPECT_EQ(pitches("C [K:treble-8] C [K:octave=2] C"), "C4 C3 C5");
    const KeySignature key = tune("C", "K:Gm").keys.at(0);
    EXPECT_EQ(std::pair(key.sharps, key.is_minor), std::pair(-2, 1));
}

TEST(Abc, KeysAsPeopleNameThem) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"As", "Ab"},   {"Des-Dur", "Db"},      {"fis moll", "F#m"},      {"Hm", "Bm"},
        {"Esm", "Ebm"}, {"B flat major", "Bb"}, {"C-sharp minor", "C#m"}, {"G mezzosoprano", "G"},
        {"G m=d", "G"}};
    for (const auto& [named, key] : cases) {
        EXPECT_EQ(describe(tune("CDEFGAB", "K:" + named)), describe(tune("CDEFGAB", "K:" + key)))
            << named;
    }
    EXPECT_EQ(pitches("F[K:tenor2]F[K:unheard]F", "K:G"), "F#4 F#4 F#4");
}

TEST(Abc, AModeKeepsItsOwnTonic) {
    EXPECT_EQ(key_of(tune("C", "K:Edor").keys.at(0)), (Key{4, true}));
    EXPECT_EQ(key_of(tune("C", "K:Amix").keys.at(0)), (Key{9, false}));
    EXPECT_EQ(key_of(tune("C", "K:Bblyd").keys.at(0)), (Key{10, false}));
    EXPECT_EQ(key_of(tune("C", "K:A transpose=-3").keys.at(0)), (Key{6, false}));
}

TEST(Abc, GraceNotesHoldTheirAccidentals) {
    EXPECT_EQ(pitches("{/_B}AB|B{=f}f", "K:G"), "A4 Bb4 B4 F5");
}

TEST(Abc, EachOverlayHasItsOwnTiesAndAccidentals) {
    EXPECT_EQ(notes_of(tune("_B2- & B,2|B2 & D2|")),
              (Notes{{0, 960, 59}, {0, 1920, 70}, {960, 1920, 62}}));
}

TEST(Abc, ATieMayStandBeforeTheLength) {
    EXPECT_EQ(lengths("[DF]-2|[DF]2|E-/2E/2 G|"), (std::vector<Tick>{1920, 1920, 480, 480}));
}

TEST(Abc, ClefsAndTranspositions) {
    const Score score =
        tune("V:1\nc\nV:2\nc", "V:1 clef=treble-8 transpose=1\nV:2\nK:C clef=bass+15");
    EXPECT_EQ(names_of(score, 0), "C#4");
    EXPECT_EQ(names_of(score, 1), "C7");
    EXPECT_EQ(names_of(tune("\"Am/C\"A2", "K:Am transpose=3"), 1), "Eb2 C3 Eb3 G3");
}

TEST(Abc, PercussionIsDrums) {
    const Score score =
        tune("^e f|D[K:treble]D|",
             "%%MIDI drummap D 35\nI:percmap ^e e 42 x\n%%percmap f 49\nK:C clef=perc");
    ASSERT_EQ(score.tracks.size(), 2);
    EXPECT_EQ(names_of(score, 0), "D4");
    EXPECT_TRUE(score.tracks[1].is_drums);
    EXPECT_EQ(notes_of(score, 1), (Notes{{0, 480, 42}, {480, 960, 49}, {960, 1440, 35}}));
}

TEST(Abc, SpacersEscapesAndSymbolsOfTheUser) {
    EXPECT_EQ(letters("y10 CD|y1 EF:|"), "CDEFCDEF");
    EXPECT_EQ(pitches("C", "V:1 name=\"A \\\"b\\\" 5\\%\" octave=1 % octave=2\nK:C"), "C5");
    EXPECT_EQ(letters(R"("^say \"ABBA\""C)"), "C");
    const Score score = tune("rsc wd\nnce", "U:r=!trill!\nU:s = !pp!\nU:w=+ff+\nU:n=!nil!\nK:C");
    EXPECT_EQ(names_of(score), "C5 D5 C5 E5");
    EXPECT_EQ(score.notes.at(0).velocity, 45);
    EXPECT_EQ(score.notes.at(1).velocity, 120);
}

TEST(Abc, Lengths) {
    EXPECT_EQ(lengths("C2 C/ C// C3/2 C/8 [L:1/8] C"),
              (std::vector<Tick>{960, 240, 120, 720, 60, 240}));
    EXPECT_EQ(lengths("C>D C<<D [CE]>.D"), (std::vector<Tick>{720, 240, 120, 840, 720, 720, 240}));
    EXPECT_EQ(notes_of(read_piece(Format::abc, "X:1\nM:2/4\nK:C\nC")), (Notes{{0, 120, 60}}));
    EXPECT_EQ(notes_of(read_piece(Format::abc, "X:1\nM:6/8\nK:C\nC")), (Notes{{0, 240, 60}}));
    EXPECT_EQ(notes_of(tune("zx|Z2|C2")), (Notes{{2880, 3840, 60}}));
}

TEST(Abc, BrokenRhythmKeepsTheTimeOfBothNotes) {
    EXPECT_EQ(lengths("C>D/"), (std::vector<Tick>{480, 240}));
    EXPECT_EQ(notes_of(tune(R"(C>"C5"D)"), 1), (Notes{{720, 960, 48}, {720, 960, 55}}));
}

TEST(Abc, Tuplets) {
    EXPECT_EQ(lengths("(3CDE F (2CD"), (std::vector<Tick>{320, 320, 320, 480, 720, 720}));
    EXPECT_EQ(lengths("(3:2:2 C2D E"), (std::vector<Tick>{640, 320, 480}));
    EXPECT_EQ(lengths("(5CCCCC", "M:6/8\nK:C").at(0), 288);
    EXPECT_EQ(notes_of(tune("(7CCCCCCC D")).back(), (std::array<Tick, 3>{960, 1440, 62}));
}

TEST(Abc, TiesAndChords) {
    EXPECT_EQ(notes_of(tune("^C2-|C C")), (Notes{{0, 1440, 61}, {1440, 1920, 60}}));
    EXPECT_EQ(notes_of(tune("C-D")), (Notes{{0, 480, 60}, {480, 960, 62}}));
    EXPECT_EQ(notes_of(tune("[C-E][CE]")), (Notes{{0, 960, 60}, {0, 480, 64}, {480, 960, 64}}));
    EXPECT_EQ(notes_of(tune("[C/E/]2-+CE+")), (Notes{{0, 960, 60}, {0, 960, 64}}));
    EXPECT_EQ(notes_of(tune("CD & E2|")), (Notes{{0, 480, 60}, {0, 960, 64}, {480, 960, 62}}));
}

TEST(Abc, WhatDoesNotSoundIsPassedOver) {
    EXPECT_EQ(letters("{gab}~C !fermata!D +segno+|! \"Fine\"(.E uF) % ABC\nw: "
                      "be-gad\n%%begintext\nfaced\n%%endtext\nG\\\nA"),
              "CDEFGA");
    EXPECT_EQ(tune("\"Fine\"C \"A MINOR\"D \"^G\"E \"4\"F \"(D7)\"G \"f\"A").tracks.size(), 1);
}

TEST(Abc, RepeatsAndEndings) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"C|:D:|E", "CDDE"},
        {"C||D:|E", "CDCDE"},
        {"C:|D:|", "CCDD"},
        {"C:|D||E:|", "CCDEE"},
        {"C::D:||:E:|\n|:F|]", "CCDDEEF"},
        {"|:C|:D:|", "CCDD"},
        {"|::C::|D", "CCCD"},
        {"C[|]:|D:]", "CCDD"},
        {"|:C|1D:|2E||F", "CDCEF"},
        {"C [1D:| [2E|]F|1G:|2A|]", "CDCEFGFA"},
        {"C|1D:|2E||F|G:|", "CDCEFGFG"},
        {"C|1D:|2E|F|G|A:|", "CDCEFGAFGA"},
        {"C|1D:|2E:|F", "CDCEF"},
        {"C| 1 D:| 2 E|]", "CDCE"},
        {"C| 4D| 62 |E", "CDE"},
        {"C:|D||1E:|2F|]", "CCDEDF"},
        {"C|\\\n1D:|2E|]", "CDCE"},
        {"|:C|1,3D:|2E:|4F||G", "CDCECDCFG"},
        {"|:C|[1-2D:|[3E|:F:|", "CDCDCEFF"},
    };
    for (const auto& [music, played] : cases) {
        EXPECT_EQ(letters(music), played) << music;
    }
    EXPECT_EQ(lengths("C2-|1C2:|2C2|]"), (std::vector<Tick>{1920, 1920}));
}

TEST(Abc, Parts) {
    const std::string music = "G|\nP:A\nC:|\nP:B\nD|[P:C]E|";
    EXPECT_EQ(letters("G|\nP:A\nC|\nP:B\nD:|[P:C]E|", "P:A2.(CB)2\nK:C"), "GCCEDDEDD");
    EXPECT_EQ(letters(music), "GCGCDE");
    EXPECT_EQ(letters(music, "P:Played twice\nK:C"), "GCGCDE");
    EXPECT_EQ(letters("G|\nP:S\nC|\nP:B\nD|", "P:SOLO\nK:C"), "GCD");
}

TEST(Abc, VoicesAreTracksWithTheirOwnState) {
    const Score score = tune("[V:S] ^FF|[K:F]B2|\nV:B\n%%MIDI program "
                             "42\nF2|B2|\nV:S\n!p!B2|\nV:D\n%%MIDI channel 10\nC,,",
                             "V:S name=\"First voice\"\nV:B octave=-1\nK:C");
    ASSERT_EQ(score.tracks.size(), 3);
    EXPECT_EQ(score.tracks[0].name, "First voice");
    EXPECT_EQ(names_of(score, 0), "F#4 F#4 Bb4 Bb4");
    EXPECT_EQ(score.notes.at(3).velocity, 60);
    EXPECT_EQ(notes_of(score, 1), (Notes{{0, 960, 53}, {960, 1920, 59}}));
    EXPECT_EQ(score.tracks[1].program, 42);
    EXPECT_TRUE(score.tracks[2].is_drums);
}

TEST(Abc, ChordSymbolsAreASecondTrack) {
    const Score score = tune(R"("C""Am"CD|E"N.C."F|"D5"G2|)");
    EXPECT_EQ(score.tracks.at(1).name, "Chords");
    EXPECT_TRUE(score.tracks.at(1).is_chord_symbols);
    EXPECT_FALSE(score.tracks.at(0).is_chord_symbols);
    EXPECT_EQ(
        notes_of(score, 1),
        (Notes{{0, 1440, 48}, {0, 1440, 52}, {0, 1440, 55}, {1920, 2880, 50}, {1920, 2880, 57}}));
    const std::vector<std::pair<std::string, std::string>> cases{
        {"Dm", "D3 F3 A3"},          {"Bb7", "Bb3 D4 F4 G#4"},       {"Cmaj7", "C3 E3 G3 B3"},
        {"Cm7b5", "C3 Eb3 F#3 Bb3"}, {"Cdim7", "C3 Eb3 F#3 A3"},     {"Cd", "C3 Eb3 F#3"},
        {"C+", "C3 E3 G#3"},         {"C7sus4", "C3 F3 G3 Bb3"},     {"C6/9", "C3 E3 G3 A3 D4"},
        {"Cadd9", "C3 E3 G3 D4"},    {"C7(b9)", "C3 E3 G3 Bb3 C#4"}, {"D/f+", "F#2 D3 F#3 A3"},
        {"C/Bb", "Bb2 C3 E3 G3"},    {"C(Am)", "C3 E3 G3"},          {"Cm(maj7)", "C3 Eb3 G3 B3"},
    };
    for (const auto& [symbol, tones] : cases) {
        EXPECT_EQ(names_of(tune('"' + symbol + "\"C"), 1), tones) << symbol;
    }
}

TEST(Abc, PickupEndsAFullBar) {
    const Score score = tune("G|CDE|FG:|", "M:3/4\nQ:1/4=60\nK:C");
    EXPECT_EQ(notes_of(score).at(1), (std::array<Tick, 3>{1440, 1920, 60}));
    EXPECT_EQ(metres_of(score), (Metres{{0, 3, 4}}));
    EXPECT_EQ(score.tempos.at(0).seconds_per_quarter, 1);
}

TEST(Abc, MetreMapFollowsIrregularBars) {
    EXPECT_EQ(metres_of(tune("CD|E|FG|[M:3/4]ABC|")),
              (Metres{{0, 2, 4}, {1440, 2, 4}, {2400, 3, 4}}));
    EXPECT_EQ(metres_of(tune("C", "M:(2+3)/8\nK:C")), (Metres{{0, 5, 8}}));
    EXPECT_EQ(metres_of(tune("C", "M:C|\nK:C")), (Metres{{0, 2, 2}}));
}

TEST(Abc, Tempo) {
    for (const char* field :
         {"Q:90", "Q:1/4=90", "Q:3/8 = 60", "Q:\"Andante 2\" 1/4 1/8=60", "Q:C2=45"}) {
        EXPECT_DOUBLE_EQ(tune("C", field + std::string("\nK:C")).tempos.at(0).seconds_per_quarter,
                         60.0 / 90)
            << field;
    }
    EXPECT_EQ(read_piece(Format::abc, "Q:C=30\nL:1/2\nK:C\nC").tempos.at(0).seconds_per_quarter, 1);
    EXPECT_EQ(
        tune("[Q:\"Lento\"]C", "Q:1/4=37.5\nQ:\"Slow\"\nK:C").tempos.at(0).seconds_per_quarter,
        1.6);
    EXPECT_EQ(tune("CD|[Q:1/4=60]E").tempos.at(1).tick, 960);
}

TEST(Abc, EachTuneOfAFileStandsAlone) {
    const std::string file = "L:1/2\nA book of tunes.\n\nX:7\nK:G\nF\n\nThe bar |ABC| is "
                             "odd.\nCDE|\nX:7\nK:Q\nF\nX:9\nK:C\nF";
    const Members tunes = tunes_of(file);
    ASSERT_EQ(tunes.size(), 3);
    EXPECT_EQ(tunes[0].first + " " + tunes[1].first + " " + tunes[2].first, "7 7.2 9");
    EXPECT_EQ(notes_of(read_piece(Format::abc, tunes[0].second)), (Notes{{0, 960, 66}}));
    EXPECT_REFUSED(Format::abc, tunes[1].second, "line 11: K:");
    EXPECT_EQ(notes_of(read_piece(Format::abc, tunes[2].second)), (Notes{{0, 960, 65}}));
    EXPECT_EQ(tunes_of("T:a\nK:C\nC|\n\nT:b\nK:C\nD|").size(), 2);
    EXPECT_EQ(tunes_of("K:C\nC|\n\nX:2\nK:C\nD|").size(), 2);
}

TEST(Abc, AsPeopleSaveAndTypeIt) {
    const std::string clean =
        describe(read_piece(Format::abc, "X:1\nM:3/4\nK:G\n\"G\"F2c'4|\nG6|\n"));
    for (const char* text : {
             "\xEF\xBB\xBFX:1\r\nM:3/4\r\nK:G\r\n\"G\"F2c'4|\r\nG6|",
             "X:1\rM:3/4\rK:G\r\"G\"F2c'4|\rG6|\r",
             "  X: 1\n\tM: 3 / 4 % waltz\n  K: G \n  \"G\" F2 c'4 |\n  G6 |\n",
             "X:1\n\nM:3/4\n\nK:G\n\n\"G\"F2c'4|\n\nG6|\n\n",
             "X:1\nT:Caf\xE9\nM:3/4\nK:G\n“G”F2\u00A0c’4|\nG6|\n",
             "Here is a waltz:\n```abc\nM:3/4\nK:G\n\"G\"F2c'4|\nG6|\n```\nA fine | dance!\n",
         }) {
        EXPECT_EQ(describe(read_piece(Format::abc, text)), clean) << text;
    }
}

TEST(Abc, FaultsNameTheirLine) {
    EXPECT_REFUSED(Format::abc, "\nX:1\nK:J\nC", "line 3: K: \"J\" is not a key");
    EXPECT_REFUSED(Format::abc, "X:1\nM:4/5\nK:C\nC", "line 2: M:");
    EXPECT_REFUSED(Format::abc, "X:1\nL:0\nK:C\nC", "line 2: L:");
    EXPECT_REFUSED(Format::abc, "X:1\nCDE|", "line 2: music comes before the K: field");
    EXPECT_REFUSED(Format::abc, "X:1\nK:C\nC/0", "line 3: a note length is divided by zero");
    EXPECT_REFUSED(Format::abc, "X:1\nK:C\nC,,,,,,", "outside the 128 MIDI pitches");
    EXPECT_REFUSED(Format::abc, "Shopping list", "no K: field");
    EXPECT_REFUSED(Format::abc, bytes({0xFF, 0xFE, 'X', 0, ':', 0}), "UTF-16");
}

} // namespace
} // namespace rostrum::formats::test
