#include "reading.hpp"

#include <gtest/gtest.h>

namespace rostrum::formats::test {
namespace {

Score read_tracks(const std::vector<std::string>& tracks, int format = 1, int division = 96) {
    return read_piece(Format::midi, midi_file(tracks, format, division));
}

Notes notes_in(std::initializer_list<int> events) {
    return notes_of(read_tracks({bytes(events)}));
}

std::string one_note() {
    return bytes({0, 0x90, 60, 100, 96, 0x80, 60, 0, 0, 0xFF, 0x2F, 0});
}

TEST(MidiReader, OffEndsTheOldestNoteAndStrayOffsAreIgnored) {
    EXPECT_EQ(
        notes_in({0, 0x80, 60, 0, 0, 0x90, 60, 9, 10, 60, 9, 10, 60, 0, 10, 60, 0, 10, 60, 0}),
        (Notes{{0, 20, 60}, {10, 30, 60}}));
}

TEST(MidiReader, KeepsNotesOfNoLength) {
    EXPECT_EQ(notes_in({5, 0x90, 60, 9, 0, 60, 0}), (Notes{{5, 5, 60}}));
}

TEST(MidiReader, LostOffDoesNotLengthenLaterNotes) {
    // On at 0, 10 and 20, the last before the off of its tick; off at 20 and 30.
    EXPECT_EQ(
        notes_in({0, 0x90, 60, 9, 10, 60, 9, 10, 60, 9, 0, 60, 0, 10, 60, 0, 50, 0xFF, 0x2F, 0}),
        (Notes{{0, 20, 60}, {10, 20, 60}, {20, 30, 60}}));
}

TEST(MidiReader, UnreleasedNoteEndsWithItsTrackAndLeavesOtherPitchesAlone) {
    EXPECT_EQ(notes_in({0, 0x90, 60, 9, 0,  60, 0, 1,  60, 9,  0,    62,   9,
                        1, 62,   9,  1, 62, 0,  1, 62, 0,  50, 0xFF, 0x2F, 0}),
              (Notes{{0, 0, 60}, {1, 54, 60}, {1, 3, 62}, {2, 4, 62}}));
}

TEST(MidiReader, RunningStatusOutlivesMetaAndSysexEvents) {
    EXPECT_EQ(notes_in({0, 0x90, 60, 9, 1, 0xFF, 5, 1, 'a', 1, 0xF0, 1, 0xF7, 1, 0xF8, 1, 60, 0}),
              (Notes{{0, 4, 60}}));
}

TEST(MidiReader, DataAbove127ReadsAs127) {
    const Score score = read_tracks({bytes({0, 0x90, 200, 255, 1, 127, 0, 0, 60, 128, 1, 60, 0})});
    EXPECT_EQ(notes_of(score), (Notes{{0, 1, 127}, {1, 2, 60}}));
    EXPECT_EQ(score.notes.at(1).velocity, 127);
}

TEST(MidiReader, ReadsDeltasOfEveryLength) {
    EXPECT_EQ(notes_in({0x81, 0,  0x90, 60,   9,    0x81, 0x80, 0, 60, 0,
                        0,    60, 9,    0x81, 0x80, 0x80, 0x80, 0, 60, 0}),
              (Notes{{128, 16512, 60}, {16512, 16512 + (1 << 28), 60}}));
}

TEST(MidiReader, EachChannelIsATrackAndTenIsDrums) {
    const Score score =
        read_tracks({bytes({0, 0xFF, 3,  2, 'A', 0xE9, 0,  0x99, 36, 9,    0, 0xCA, 1,    0,  40,
                            0, 0x9A, 36, 9, 5,   0x8A, 36, 0,    0,  0xCA, 7, 5,    0x89, 36, 0})},
                    0);
    ASSERT_EQ(score.tracks.size(), 2);
    EXPECT_EQ(score.tracks[0].name, "A\uFFFD");
    EXPECT_EQ(score.tracks[0].program, 40);
    EXPECT_TRUE(score.tracks[1].is_drums);
    EXPECT_EQ(notes_of(score, 0), (Notes{{0, 5, 36}}));
    EXPECT_EQ(notes_of(score, 1), (Notes{{0, 10, 36}}));
}

TEST(MidiReader, ProgramAndPedalMayLieInATrackOfTheirOwn) {
    const Score score = read_tracks(
        {one_note(), bytes({0, 0xC0, 19, 7, 0xB0, 64, 127, 0, 7, 99, 0, 0xB1, 64, 127})});
    EXPECT_EQ(score.tracks.at(0).program, 19);
    ASSERT_EQ(score.pedal.size(), 1);
    EXPECT_EQ(score.pedal[0].tick, 7);
}

/// Each track as its program, or -1 for drums, and its number of notes.
using Sounds = std::vector<std::pair<int, std::size_t>>;

Sounds sounds_of(const std::vector<std::string>& tracks) {
    const Score score = read_tracks(tracks);
    Sounds sounds;
    for (const Score::Part& track : score.tracks) {
        sounds.emplace_back(track.is_drums ? -1 : track.program,
                            notes_of(score, sounds.size()).size());
    }
    return sounds;
}

std::string note_on(int channel) {
    return bytes({0, 0x90 + channel, 60, 9, 5, 60, 0});
}

TEST(MidiReader, ProgramAndPedalBelongToAPortsChannel) {
    const std::string harp = bytes({0, 0xC0, 46, 0, 0xB0, 64, 127}) + note_on(0);
    const std::string elsewhere = bytes({0, 0xFF, 0x21, 1, 1}) + note_on(0);
    EXPECT_EQ(sounds_of({note_on(0), harp, elsewhere}), (Sounds{{46, 1}, {46, 1}, {0, 1}}));
    EXPECT_EQ(read_tracks({note_on(0), harp, elsewhere}).pedal.size(), 2);
    EXPECT_EQ(sounds_of({bytes({0, 0xC0, 7}) + note_on(0), harp}), (Sounds{{7, 1}, {46, 1}}));
}

TEST(MidiReader, EachProgramOfATrackIsATrack) {
    const std::string note = note_on(0);
    EXPECT_EQ(sounds_of({note + bytes({0, 0xC0, 33}) + note + bytes({0, 0xC0, 0}) + note}),
              (Sounds{{0, 2}, {33, 1}}));
    EXPECT_EQ(sounds_of({note_on(9) + bytes({0, 0xC9, 25}) + note_on(9)}), (Sounds{{-1, 2}}));
}

TEST(MidiReader, KnowsTheDrumsOfGsXgAndGm2) {
    const auto gs = [](int part, int map) {
        return bytes({0, 0xF0, 10, 0x41, 0x10, 0x42, 0x12, 0x40, 0x10 + part, 0x15, map, 0, 0xF7});
    };
    const auto bank = [](int channel, int number) {
        return bytes({0, 0xB0 + channel, 0, number, 0, 0xC0 + channel, 8}) + note_on(channel);
    };
    const std::string xg = bytes({0, 0xF0, 8, 0x43, 0x10, 0x4C, 8, 4, 7, 1, 0xF7});
    EXPECT_EQ(sounds_of({gs(3, 1) + gs(0, 0), bank(1, 127), note_on(2), note_on(9)}),
              (Sounds{{8, 1}, {0, 1}, {-1, 1}}));
    EXPECT_EQ(sounds_of({xg, note_on(4), bank(1, 127)}), (Sounds{{-1, 1}, {-1, 1}}));
    const auto xg_part = [](int parameter, int value) {
        return bytes({0, 0xF0, 8, 0x43, 0x10, 0x4C, 8, 2, parameter, value, 0xF7});
    };
    EXPECT_EQ(sounds_of({xg_part(1, 127) + xg_part(3, 0), note_on(2)}), (Sounds{{-1, 1}}));
    EXPECT_EQ(sounds_of({xg_part(3, 33), note_on(2)}), (Sounds{{33, 1}}));
    EXPECT_EQ(sounds_of({bank(9, 121), bank(10, 120)}), (Sounds{{8, 1}, {-1, 1}}));
    EXPECT_EQ(sounds_of({bank(9, 0)}), (Sounds{{-1, 1}}));
}

TEST(MidiReader, AControllerOrAnotherTrackEndsANote) {
    EXPECT_EQ(notes_in({0, 0x90, 60, 9, 4, 0xB0, 120, 0, 16, 0x90, 60, 9, 4, 60, 0}),
              (Notes{{0, 4, 60}, {20, 24, 60}}));
    EXPECT_EQ(notes_of(read_tracks(
                  {bytes({0, 0x90, 60, 9, 10, 60, 9}), bytes({3, 0x80, 60, 0, 12, 60, 0})})),
              (Notes{{0, 3, 60}, {10, 15, 60}}));
}

TEST(MidiReader, AResetLiftsThePedal) {
    const Score score = read_tracks({bytes({0, 0xB0, 64, 99, 7, 121, 0, 1, 121, 0}) + note_on(0)});
    ASSERT_EQ(score.pedal.size(), 2);
    EXPECT_EQ(score.pedal[1].tick, 7);
    EXPECT_EQ(score.pedal[1].value, 0);
}

TEST(MidiReader, AnOffJustBeforeAnOnEndsItOnlyIfNothingElseDoes) {
    EXPECT_EQ(notes_in({0, 0x90, 60, 0, 0, 60, 9, 20, 60, 9, 5, 60, 0}),
              (Notes{{0, 0, 60}, {20, 25, 60}}));
    EXPECT_EQ(notes_in({0, 0x90, 60, 0, 0, 60, 9, 5, 60, 0, 0, 60, 9, 5, 0xFF, 0x2F, 0}),
              (Notes{{0, 5, 60}, {5, 10, 60}}));
}

TEST(MidiReader, ReadsAFileThatLacksItsLastByte) {
    const std::string file = midi_file({one_note()});
    EXPECT_EQ(notes_of(read_piece(Format::midi, file.substr(0, file.size() - 1))),
              (Notes{{0, 96, 60}}));
}

TEST(MidiReader, LastTempoOfATickWinsAndImpossibleSignaturesAreIgnored) {
    const Score score =
        read_tracks({bytes({0, 0xFF, 0x51, 3, 1, 0,    0,    0, 0xFF, 0x58, 4,
                            6, 3,    24,   8, 0, 0xFF, 0x59, 2, 0xFD, 1}),
                     bytes({0,  0xFF, 0x51, 3,    0x0F, 0x42, 0x40, 0,    0xFF, 0x58, 4,  0, 2,
                            24, 8,    0,    0xFF, 0x58, 0,    0,    0xFF, 0x59, 2,    20, 0})});
    ASSERT_EQ(score.tempos.size(), 1);
    EXPECT_EQ(score.tempos[0].seconds_per_quarter, 1);
    EXPECT_EQ(metres_of(score), (Metres{{0, 6, 8}}));
    ASSERT_EQ(score.keys.size(), 1);
    EXPECT_EQ(score.keys[0].sharps, -3);
}

TEST(MidiReader, TracksOfFormatTwoPlayInTurn) {
    EXPECT_EQ(notes_of(read_tracks({one_note(), one_note()}, 2), 1), (Notes{{96, 192, 60}}));
}

TEST(MidiReader, SmpteTimeIgnoresTempo) {
    const auto seconds = [](int division) {
        Score score = read_tracks({bytes({0, 0xFF, 0x51, 3, 1, 0, 0}) + one_note()}, 1, division);
        return score.view().seconds(score.notes.at(0).end);
    };
    EXPECT_DOUBLE_EQ(seconds(0xE728), 96.0 / (25 * 40));
    EXPECT_DOUBLE_EQ(seconds(0xE701), 96.0 / 25);
    EXPECT_DOUBLE_EQ(seconds(0xE304), 96.0 * 1001 / (30000 * 4));
    EXPECT_EQ(read_tracks({one_note()}, 1, 0x9600).ticks_per_quarter, 0x9600);
}

TEST(MidiReader, PassesOverWrappersForeignChunksAndPadding) {
    const std::string header = midi_chunk("MThd", bytes({0, 1, 0, 9, 0, 96, 1, 2}));
    const std::string track = midi_chunk("MTrk", one_note());
    const std::string expected = describe(read_tracks({one_note(), one_note()}));
    for (const std::string& gap : {std::string(), std::string(3, '\0'), std::string(21, '\x1A'),
                                   midi_chunk("XFIH", "MTrk")}) {
        const std::string file = std::string("RIFF....RMIDdata....")
                                     .append(header)
                                     .append(track)
                                     .append(gap)
                                     .append(track)
                                     .append(gap);
        EXPECT_EQ(describe(read_piece(Format::midi, file)), expected);
    }
}

TEST(MidiReader, RefusesAFileCutAnywhere) {
    const std::string file = midi_file({one_note()});
    for (std::size_t size = 6; size < file.size() - 1; ++size) {
        EXPECT_REFUSED(Format::midi, file.substr(0, size), "truncated");
    }
    EXPECT_REFUSED(Format::midi, midi_file({bytes({0, 0x90, 60})}), "ends inside an event");
}

TEST(MidiReader, NamesOtherFaults) {
    EXPECT_REFUSED(Format::midi, "", "empty");
    EXPECT_REFUSED(Format::midi, "<html>MThd not found</html>", "not a MIDI file");
    EXPECT_REFUSED(Format::midi, midi_file({one_note()}, 1, 0), "zero ticks");
    EXPECT_REFUSED(Format::midi, midi_file({bytes({0, 60, 100, 0, 60, 0})}), "no status byte");
}

TEST(MidiReader, AFailureLeavesNothingBehindForTheNextFile) {
    const std::string whole = midi_file({one_note()});
    const std::string expected = describe(read_piece(Format::midi, whole));
    const std::string broken = midi_file(
        {bytes({0, 0x90, 60, 9}), bytes({0, 0xB0, 64, 9}), bytes({0, 0x90, 60, 9, 0, 61})});
    Score score;
    EXPECT_THROW(decode(broken, Format::midi, score), FormatError);
    decode(whole, Format::midi, score);
    score.normalise();
    EXPECT_EQ(describe(score), expected);
}

} // namespace
} // namespace rostrum::formats::test
