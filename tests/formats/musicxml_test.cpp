#include "written_music.hpp"

#include <gtest/gtest.h>
#include <rostrum/music/key.hpp>

namespace rostrum::formats::test {
namespace {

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

TEST(MusicXml, TiesOverGapsAndBetweenVoices) {
    const std::string start = "<tie type='start'/>";
    const std::string stop = "<tie type='stop'/>";
    EXPECT_EQ(notes_of(score_of({measure(note("D", 1, start) + note("A", 1, start) +
                                         note("D", 2, stop) + note("A", 2, "<chord/>" + stop))})),
              (Notes{{0, 1920, 62}, {480, 1920, 69}}));
    EXPECT_EQ(notes_of(score_of({measure("<forward><duration>3</duration></forward>" +
                                         note("E", 1, stop) + backup(4) + note("E", 3, start))})),
              (Notes{{0, 1920, 64}}));
    EXPECT_EQ(names_of(score_of({measure(note("E", 4, start)) + measure(note("F")) +
                                 measure(note("E", 4, stop))})),
              "E4 F4 E4");
    // Of two voices in unison, the tie goes to the one that says so.
    EXPECT_EQ(notes_of(score_of({measure(note("E", 4, start)) +
                                 measure(note("E", 1) + backup(1) + note("E", 4, stop))})),
              (Notes{{0, 3840, 64}, {1920, 2400, 64}}));
}

TEST(MusicXml, ATieThatIsOnlyDrawnNeedsItsEnd) {
    for (const char* tied : {"<tied type='start'/>", "<tied type='start'/><tied type='stop'/>",
                             "<tied type='let-ring'/>"}) {
        EXPECT_EQ(
            names_of(score_of({measure(note("F", 2, tag("notations", tied)) + note("F", 2))})),
            "F4 F4")
            << tied;
    }
}

TEST(MusicXml, SmallNotesOfOldMuseScoreSound) {
    const auto written_by = [](const std::string& software) {
        return names_of(
            read_piece(Format::musicxml,
                       tag("score-partwise",
                           tag("identification", tag("encoding", tag("software", software))) +
                               tag("part", measure(note("C", 2) + note("D", 2, "<cue/>"))))));
    };
    EXPECT_EQ(written_by("MuseScore 1.3"), "C4 D4");
    EXPECT_EQ(written_by("MuseScore 3.2.3"), "C4 D4");
    for (const char* software : {"MuseScore 3.6.2", "MuseScore Studio 4.6.3", "Dorico 2.2"}) {
        EXPECT_EQ(written_by(software), "C4") << software;
    }
}

TEST(MusicXml, TablatureDoublesNoNote) {
    const std::string tab =
        "<attributes><staves>2</staves><clef number='2'><sign>TAB</sign></clef></attributes>";
    const std::string lower = "<staff>2</staff>";
    EXPECT_EQ(names_of(score_of({measure(tab + note("C") + backup(4) + note("C", 2, lower) +
                                         note("G", 2, lower))})),
              "C4 G4");
    const std::string ossia =
        "<attributes><staff-details "
        "number='2'><staff-type>ossia</staff-type></staff-details></attributes>";
    EXPECT_EQ(names_of(score_of({measure(ossia + note("C") + backup(4) + note("G", 4, lower))})),
              "C4");
    const std::string alone = "<attributes><clef><sign>TAB</sign></clef></attributes>";
    EXPECT_EQ(score_of({measure(note("C")), measure(alone + note("C"))}).tracks.size(), 1);
    EXPECT_EQ(score_of({measure(note("C")), measure(alone + note("D"))}).tracks.size(), 2);
}

TEST(MusicXml, EachStaffHasItsTransposition) {
    const Score score = score_of({measure(
        "<attributes><transpose><chromatic>-3</chromatic></transpose><transpose number='2'>"
        "<chromatic>0</chromatic><double above='yes'/></transpose></attributes>"
        "<harmony><root><root-step>F</root-step></root><kind>power</kind></harmony>" +
        note("F", 2) + note("G", 2, "<staff>2</staff>"))});
    EXPECT_EQ(names_of(score), "D4 G4 G5");
    EXPECT_EQ(names_of(score, 1), "D3 A3");
}

TEST(MusicXml, ChordDegreesAndInversions) {
    const auto degree = [](int value, int alter, const std::string& type) {
        return tag("degree", tag("degree-value", std::to_string(value)) +
                                 tag("degree-alter", std::to_string(alter)) +
                                 tag("degree-type", type));
    };
    const std::vector<std::pair<std::string, std::string>> cases{
        {tag("kind", "dominant") + degree(9, -1, "add") + degree(5, 1, "alter"),
         "D3 F#3 Bb3 C4 Eb4"},
        {tag("kind", "minor") + degree(3, 0, "subtract"), "D3 A3"},
        {tag("kind", "diminished") + degree(5, 1, "alter"), "D3 F3 A3"},
        {tag("kind", "major") + degree(7, 1, "add"), "D3 F#3 A3 C#4"},
        {tag("kind", "other") + degree(4, 0, "add"), "D3 G3"},
        {tag("kind", "pedal"), "D3"},
        {tag("kind", "minor") + tag("inversion", "1"), "F2 D3 F3 A3"}};
    for (const auto& [chord, tones] : cases) {
        const std::string harmony = tag("harmony", tag("root", tag("root-step", "D")) + chord);
        EXPECT_EQ(names_of(score_of({measure(harmony + note("C"))}), 1), tones) << chord;
    }
}

TEST(MusicXml, DrumsAreToldNoteByNote) {
    const Score mixed = score_of(
        {measure(note("C", 1) + repeated("<note><unpitched/><duration>1</duration></note>", 3))});
    EXPECT_EQ(names_of(mixed), "C4");
    EXPECT_TRUE(mixed.tracks.at(1).is_drums);
    const std::string listing = "<part-list><score-part><midi-instrument><midi-channel>10</"
                                "midi-channel></midi-instrument></score-part></part-list>";
    EXPECT_TRUE(read_piece(Format::musicxml,
                           tag("score-partwise", listing + tag("part", measure(note("C")))))
                    .tracks.at(0)
                    .is_drums);
}

TEST(MusicXml, TheDamperAloneIsThePedal) {
    const auto pedal = [](const std::string& attributes) {
        return direction("<pedal " + attributes + "/>");
    };
    const Score score = score_of(
        {measure(pedal("type='sostenuto' number='3'") + note("C", 1) +
                 "<sound damper-pedal='80'/>" + note("C", 1) + pedal("type='stop' number='3'") +
                 note("C", 1) + pedal("type='stop'") + note("C", 1))});
    ASSERT_EQ(score.pedal.size(), 2);
    EXPECT_EQ(std::pair(score.pedal[0].tick, +score.pedal[0].value), std::pair(Tick{480}, 127));
    EXPECT_EQ(std::pair(score.pedal[1].tick, +score.pedal[1].value), std::pair(Tick{1440}, 0));
}

TEST(MusicXml, MetronomeMarksAndOffsets) {
    const auto tempo_of = [](const std::string& mark) {
        return 60 / score_of({measure(direction(tag("metronome", mark)) + note("C"))})
                        .tempos.at(0)
                        .seconds_per_quarter;
    };
    EXPECT_DOUBLE_EQ(tempo_of(tag("beat-unit", "32nd") + tag("per-minute", "100.8")), 12.6);
    EXPECT_DOUBLE_EQ(tempo_of(tag("beat-unit", "half") + repeated("<beat-unit-dot/>", 2) +
                              tag("per-minute", "20")),
                     70);
    EXPECT_DOUBLE_EQ(tempo_of(tag("beat-unit", "quarter") +
                              tag("beat-unit-tied", tag("beat-unit", "16th")) +
                              tag("per-minute", "40")),
                     50);
    const auto tick_of = [](const std::string& content) {
        return score_of({measure(tag("direction", content) + note("C"))}).tempos.back().tick;
    };
    EXPECT_EQ(tick_of("<offset>3</offset><sound tempo='50'/>"), 0);
    EXPECT_EQ(tick_of("<offset sound='yes'>3</offset><sound tempo='50'/>"), 1440);
    EXPECT_EQ(tick_of("<offset sound='yes'>3</offset><sound tempo='50'><offset>1</offset></sound>"),
              480);
}

TEST(MusicXml, AModeKeepsItsOwnTonic) {
    for (const auto& [mode, key] :
         {std::pair("aeolian", Key{4, true}), std::pair("phrygian", Key{11, true}),
          std::pair("mixolydian", Key{2, false}), std::pair("none", Key{7, false})}) {
        const std::string attributes =
            tag("attributes", tag("key", tag("fifths", "1") + tag("mode", mode)));
        EXPECT_EQ(key_of(score_of({measure(attributes + note("C"))}).keys.at(0)), key) << mode;
    }
}

TEST(MusicXml, RoundedTupletsShiftNoBar) {
    const Score score = score_of(
        {measure(tag("attributes", tag("divisions", "480")) + repeated(note("C", 274), 7)) +
         measure(note("D", 1920))});
    EXPECT_EQ(score.notes.back().start, 1920);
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
