#include "reading.hpp"

#include <gtest/gtest.h>

namespace rostrum::formats::test {
namespace {

std::string tag(const std::string& name, const std::string& content) {
    return "<" + name + ">" + content + "</" + name + ">";
}

std::string note(const std::string& step, int duration = 4, const std::string& more = "") {
    return tag("note", more + tag("pitch", tag("step", step) + tag("octave", "4")) +
                           tag("duration", std::to_string(duration)));
}

std::string measure(const std::string& content) {
    return tag("measure", content);
}

Score score_of(const std::vector<std::string>& parts) {
    return read_piece(Format::musicxml, musicxml_file(parts));
}

std::string barline(const std::string& content) {
    return tag("barline", content);
}

TEST(MusicXml, ChordsVoicesRestsGraceAndCueNotes) {
    const Score score = score_of(
        {measure("<attributes><divisions>2</divisions></attributes>" + note("B", 0, "<grace/>") +
                 note("C", 2) + note("E", 2, "<chord/>") +
                 "<note><rest/><duration>1</duration></note>" + note("F", 1, "<cue/>") +
                 note("G", 4) +
                 "<backup><duration>8</duration></backup><forward><duration>2</duration></forward>"
                 "<note><pitch><step>B</step><alter>-1</alter><octave>2</octave></"
                 "pitch><duration>1.0</duration></note>") +
         measure(note("D", 8))});
    EXPECT_EQ(
        notes_of(score),
        (Notes{{0, 480, 60}, {0, 480, 64}, {480, 720, 46}, {960, 1920, 67}, {1920, 3840, 62}}));
}

TEST(MusicXml, TiesJoinAcrossMeasures) {
    const Score score = score_of(
        {measure(note("C", 4, "<tie type='start'/>")) +
         measure(note("C", 4, "<notations><tied type='stop'/><tied type='start'/></notations>")) +
         measure(note("C", 2, "<tie type='stop'/>") + note("C", 2))});
    EXPECT_EQ(notes_of(score), (Notes{{0, 4800, 60}, {4800, 5760, 60}}));
}

TEST(MusicXml, RepeatsOfTheTopPartHoldForAll) {
    const std::string top =
        measure(note("C")) + measure(barline("<repeat direction='forward'/>") + note("D")) +
        measure(barline("<ending number='1, 2' type='start'/>") + note("E") +
                barline("<ending number='1, 2' type='stop'/><repeat direction='backward'/>")) +
        measure(barline("<ending number='3' type='start'/>") + note("F") +
                barline("<ending number='3' type='discontinue'/>")) +
        measure(note("G") + barline("<repeat direction='backward' times='3'/>"));
    const Score score =
        score_of({top, measure("") + measure("") + measure("") + measure(note("A"))});
    EXPECT_EQ(names_of(score), "C4 D4 E4 D4 E4 D4 F4 G4 G4 G4");
    EXPECT_EQ(notes_of(score, 1), (Notes{{11520, 13440, 69}}));
}

TEST(MusicXml, JumpsSkipRepeats) {
    const std::string again = barline("<repeat direction='backward'/>");
    EXPECT_EQ(names_of(score_of({measure(note("C") + again + "<sound fine='yes'/>") +
                                 measure(note("D") + "<sound dacapo='yes'/>")})),
              "C4 C4 D4 C4");
    EXPECT_EQ(names_of(score_of({measure(note("C")) +
                                 measure("<sound segno='a'/>" + note("D") + "<sound tocoda='b'/>") +
                                 measure(note("E") + tag("direction", "<sound dalsegno='a'/>")) +
                                 measure("<sound coda='b'/>" + note("F"))})),
              "C4 D4 E4 D4 F4");
}

TEST(MusicXml, PickupMetreKeyTempoAndTransposition) {
    const Score score =
        score_of({measure("<attributes><key><fifths>2</fifths></key><time><beats>3</"
                          "beats><beat-type>4</beat-type></time>"
                          "<transpose><chromatic>-2</chromatic></transpose></"
                          "attributes><direction><direction-type><metronome>"
                          "<beat-unit>half</beat-unit><beat-unit-dot/><per-minute>c. "
                          "20</per-minute></metronome></direction-type></direction>" +
                          note("D", 1)) +
                  measure("<sound tempo='120' dynamics='50'/>" + note("E", 3))});
    EXPECT_EQ(notes_of(score), (Notes{{960, 1440, 60}, {1440, 2880, 62}}));
    EXPECT_EQ(metres_of(score), (Metres{{0, 3, 4}}));
    EXPECT_EQ(score.keys.at(0).sharps, 0);
    EXPECT_EQ(score.tempos.at(0).seconds_per_quarter, 1);
    EXPECT_EQ(score.tempos.at(1).tick, 1440);
    EXPECT_EQ(score.notes.at(1).velocity, 45);
}

TEST(MusicXml, TimewiseWithNamesDrumsAndChordSymbols) {
    const Score score =
        read_piece(Format::musicxml, R"(<score-timewise><part-list>
        <score-part id="a"><part-name>Flute &amp; fife</part-name><midi-instrument><midi-program>74</midi-program></midi-instrument></score-part>
        <score-part id="b"><midi-instrument id="x"><midi-unpitched>37</midi-unpitched></midi-instrument>
                           <midi-instrument id="y"><midi-unpitched>43</midi-unpitched></midi-instrument></score-part></part-list>
        <measure><part id="b"><note><unpitched/><duration>4</duration><instrument id="y"/></note></part>
        <part id="a"><harmony><root><root-step>D</root-step></root><kind>minor-seventh</kind></harmony>)" +
                                         note("C") + "</part></measure></score-timewise>");
    ASSERT_EQ(score.tracks.size(), 3);
    EXPECT_EQ(score.tracks[0].name, "Flute & fife");
    EXPECT_EQ(score.tracks[0].program, 73);
    EXPECT_EQ(names_of(score, 1), "D3 F3 A3 C4");
    EXPECT_TRUE(score.tracks[2].is_drums);
    EXPECT_EQ(notes_of(score, 2), (Notes{{0, 1920, 42}}));
}

TEST(MusicXml, CompressedAndUtf16) {
    const std::string plain = musicxml_file({measure(note("A"))});
    const std::string container =
        "<container><rootfiles><rootfile full-path='in/b.xml'/></rootfiles></container>";
    EXPECT_EQ(names_of(read_piece(Format::musicxml,
                                  pack(".zip", {{"a.xml", "<x/>"},
                                                {"in/b.xml", plain},
                                                {"META-INF/container.xml", container}}))),
              "A4");
    EXPECT_REFUSED(Format::musicxml, pack(".zip", {{"META-INF/container.xml", container}}),
                   "lacks \"in/b.xml\"");
    std::string wide = "\xFF\xFE";
    for (const char c : plain) {
        wide += bytes({c, 0});
    }
    EXPECT_EQ(names_of(read_piece(Format::musicxml, wide)), "A4");
}

TEST(MusicXml, OtherXmlIsNoPieceButBrokenMusicIsNamed) {
    EXPECT_TRUE(is_foreign_xml("<?xml version='1.0'?><mets><file/></mets>"));
    EXPECT_TRUE(is_foreign_xml(tag("catalogue", repeated("<item/>", 1000))));
    const std::string plain = musicxml_file({measure(note("A"))});
    for (std::size_t comment = 960; comment < 1030; ++comment) {
        EXPECT_FALSE(is_foreign_xml("<!--" + std::string(comment, 'x') + "-->" + plain));
    }
    EXPECT_REFUSED(Format::musicxml, plain.substr(0, 70), "not well-formed XML");
    EXPECT_REFUSED(Format::musicxml, musicxml_file({measure("") + measure(note("H"))}),
                   "part \"P1\", measure 2: \"H\" is not a note letter");
    EXPECT_REFUSED(Format::musicxml, musicxml_file({measure("<sound tempo='60,5'/>")}),
                   "\"60,5\" is not a number");
}

} // namespace
} // namespace rostrum::formats::test
