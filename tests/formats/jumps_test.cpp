// Da capo, dal segno, codas and movements, which ABC and MusicXML share.
#include "written_music.hpp"

#include <gtest/gtest.h>

namespace rostrum::formats::test {
namespace {

std::string played(const std::string& measures) {
    std::string names = names_of(score_of({measures}));
    std::erase_if(names, [](char c) { return c < 'A'; });
    return names;
}

/// A measure with one note, and a `<sound>` with these attributes.
std::string sounding(const std::string& step, const std::string& attributes = "") {
    return measure(note(step) + "<sound " + attributes + "/>");
}

std::string numbered(const std::string& number, const std::string& content) {
    return "<measure number='" + number + "'>" + content + "</measure>";
}

constexpr const char* end_repeat = "<barline><repeat direction='backward'/></barline>";

TEST(Jumps, InAbc) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"C2!fine!:|D2!D.C.!|]", "CCDC"},
        {"C2|!fine!D2||!dacapo!E2|]", "CDECD"},
        {"C2\"^Fine\"|]D2|] \"_D.C. al Fine\"", "CDC"},
        {"C2|SD2!dacoda!|E2!D.S.!|OF2|]", "CDEDF"},
        {"C2!segno!|D2|!coda!E2|F2!D.S.alcoda!||!coda!G2|]", "CDEFDG"},
        {"C2|!segno!D2!fine!|E2!segno!\"Dal Segno\"|]", "CDED"},
        {"C2|1D2:|2E2||F2!D.C.!|]", "CDCEFCEF"},
        {"C2|1D2!fine!:|2E2||F2!D.C.!|]", "CDCEFCD"},
        {"C2!fine!|D2!D.C.!|E2!D.C.!|]", "CDCEC"},
        {"C2|D2!D.S.!|E2|]", "CDE"},
        {"C2|\"^tacet on D.C.\"D2|\"^D/C\"E2|\"^D.C. only\"F2|]", "CDEF"},
        {"C2|][M:3/4]D3!fine!|E3!D.C.!|]", "CDED"},
        {"C2|][M:3/4]D3|E3:|", "CDEDE"},
        {"C2||[M:3/4]\"^II. Menuetto\"D3|E3:|", "CDEDE"},
        {"C2|][M:3/4]D3!fine!|][M:3/4]\"^Trio\"E3\"^Menuetto D.C.\"|]", "CDED"},
    };
    for (const auto& [music, order] : cases) EXPECT_EQ(letters(music), order) << music;
    EXPECT_EQ(letters("V:1\nc2|d2|\nV:2\nC2!fine!:|D2!D.C.!|"), "CCDC");
}

TEST(Jumps, AConvertedScoreHasAllItsRepeatSigns) {
    const std::string header = "%%score 1\nK:C";
    EXPECT_EQ(letters("C2:|D2||E2:|", header), "CCDEDE");
    EXPECT_EQ(letters("|:C2|:D2:|", header), "CDD");
    EXPECT_EQ(letters("C2:|[M:3/4][Q:90]D3!fine!:|[M:3/4]E3!D.C.!|]", header), "CCDDED");
}

TEST(Jumps, EachIsFollowedOnce) {
    EXPECT_EQ(played(sounding("C", "segno='a'") + sounding("D", "segno='b' tocoda='x'") +
                     sounding("E", "dalsegno='a'") + sounding("F") + sounding("G", "coda='x'") +
                     sounding("A", "dalsegno='b'")),
              "CDECDGADEFGA");
    const auto ending = [](const std::string& number, const std::string& content) {
        return measure(barline("<ending type='start' number='" + number + "'/>") + content +
                       barline("<ending type='stop'/>"));
    };
    EXPECT_EQ(played(sounding("C") + ending("1", note("D") + "<sound dacapo='yes'/>") +
                     ending("2", note("E"))),
              "CDCE");
    EXPECT_EQ(played(sounding("C") + sounding("D", "forward-repeat='yes'") +
                     measure(note("E") + end_repeat)),
              "CDEDE");
    EXPECT_EQ(
        played(measure(note("C") + barline("<repeat direction='backward' after-jump='yes'/>")) +
               sounding("D", "dacapo='yes'")),
        "CCDCCD");
}

TEST(Jumps, WordsCountWhereNoSoundIsGiven) {
    EXPECT_EQ(played(measure(note("C") + direction(tag("words", "Fine"))) +
                     measure(note("D") + direction(tag("words", "Da Capo al Fine")))),
              "CDC");
    EXPECT_EQ(
        played(sounding("C") +
               measure(note("D") + tag("direction", tag("direction-type", tag("words", "D.C.")) +
                                                        "<sound dacapo='no'/>"))),
        "CD");
}

TEST(Jumps, SomeThingsHoldOnOnePassAlone) {
    const std::string once =
        "<note time-only='1'><pitch><step>D</step></pitch><duration>2</duration></note>";
    EXPECT_EQ(played(measure(note("C", 2) + once + end_repeat)), "CDC");
    EXPECT_EQ(played(measure(note("C", 2, "<tie type='start' time-only='2'/>") + note("C", 2) +
                             end_repeat)),
              "CCC");
    EXPECT_EQ(played(sounding("C") + sounding("D", "dacapo='yes' time-only='1,2'")), "CDCDCD");
}

TEST(Jumps, NoneCrossesAMovement) {
    const std::string first = numbered("1", note("C")) + numbered("2", note("D"));
    EXPECT_EQ(played(first + numbered("0", note("E")) + numbered("1", note("F") + end_repeat)),
              "CDEFEF");
    EXPECT_EQ(played(first + numbered("1", note("E")) +
                     numbered("2", note("F") + "<sound dacapo='yes'/>")),
              "CDEFEF");
    EXPECT_EQ(played(first + numbered("0", note("E")) + numbered("3", note("F") + end_repeat)),
              "CDEFCDEF");
    EXPECT_EQ(played(measure(note("C") + barline(tag("bar-style", "light-heavy"))) +
                     measure("<sound tempo='90'/>" + note("D") + end_repeat)),
              "CDD");
}

TEST(Jumps, ARepeatMayStartOnASecondEnding) {
    EXPECT_EQ(letters("C2|1D2:|:2E2||F2:|"), "CDCEFEF");
}

} // namespace
} // namespace rostrum::formats::test
