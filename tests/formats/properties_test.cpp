#include "reading.hpp"

#include <gtest/gtest.h>

#include <random>

namespace rostrum::formats::test {
namespace {

class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}
    int below(int bound) { return static_cast<int>(engine_() % static_cast<unsigned>(bound)); }

private:
    std::mt19937 engine_;
};

/// Few pitches and ticks, so that notes often overlap, nest, coincide or have no length.
Score random_score(unsigned seed) {
    Dice dice(seed);
    Score score;
    score.ticks_per_quarter = 1 + dice.below(32767);
    const Tick step = std::array<Tick, 4>{1, 40, 5000, 25'000'000}.at(seed % 4);
    const auto tick = [&] { return step * dice.below(20); };
    for (int tracks = 1 + dice.below(seed % 5 == 0 ? 40 : 4); tracks > 0; --tracks) {
        const auto track =
            score.add_track(dice.below(2) == 0 ? "" : "Flöte", dice.below(128), dice.below(5) == 0);
        for (int notes = 1 + dice.below(30); notes > 0; --notes) {
            const Tick start = tick();
            const Tick end = start + tick();
            const int pitch = 40 + dice.below(3);
            score.add_note(track, start, end, pitch, 1 + dice.below(127));
        }
        score.pedal.push_back({tick(), track, static_cast<std::uint8_t>(dice.below(128))});
    }
    for (int events = dice.below(4); events > 0; --events) {
        score.tempos.push_back({tick(), (1 + dice.below(4'000'000)) / 1e6, 0});
        score.metres.push_back({tick(), 1 + dice.below(255), 1 << dice.below(8)});
        score.keys.push_back({tick(), dice.below(15) - 7, dice.below(2)});
        score.markers.push_back({tick(), "第" + std::to_string(events)});
    }
    score.primer_end = tick();
    score.normalise();
    return score;
}

Score written_and_read(Score score) {
    return read_piece(Format::midi, write_midi(score.view()));
}

TEST(MidiProperties, WriteThenReadIsTheIdentity) {
    for (unsigned seed = 0; seed < 300; ++seed) {
        const Score score = random_score(seed);
        ASSERT_TRUE(describe(written_and_read(score)) == describe(score)) << "seed " << seed;
    }
}

TEST(MidiProperties, OrderOfTracksChangesOnlyTheirNumbers) {
    for (unsigned seed = 0; seed < 50; ++seed) {
        Dice dice(seed);
        std::vector<std::string> tracks(3, bytes({0, 0x90, 60, 1}));
        for (std::string& track : tracks) {
            for (int event = 0; event < 40; ++event) {
                track += bytes({dice.below(3), 60 + dice.below(3), dice.below(2)});
            }
        }
        const Score forward = read_piece(Format::midi, midi_file(tracks));
        std::ranges::reverse(tracks);
        const Score backward = read_piece(Format::midi, midi_file(tracks));
        for (std::uint32_t track = 0; track < 3; ++track) {
            ASSERT_EQ(notes_of(forward, track), notes_of(backward, 2 - track)) << "seed " << seed;
        }
    }
}

/// A delta padded to three bytes sends an event past the fast loop.
TEST(MidiProperties, FastAndGeneralDecodingAgree) {
    for (unsigned seed = 0; seed < 200; ++seed) {
        Dice dice(seed);
        std::string compact;
        std::string padded;
        int running = 0;
        for (int event = 0; event < 100; ++event) {
            const int delta = dice.below(2) * dice.below(400);
            const int status =
                std::array{0x90, 0x90, 0x90, 0x80, 0x99, 0xA0, 0xB0, 0xC0, 0xD0, 0xE0}.at(
                    static_cast<std::size_t>(dice.below(10)));
            std::string data = bytes({63 + dice.below(3), dice.below(2) * dice.below(140)});
            data.resize(status == 0xC0 || status == 0xD0 ? 1 : 2);
            compact += delta < 128 ? bytes({delta}) : bytes({0x80 | (delta >> 7), delta & 0x7F});
            compact += std::exchange(running, status) == status ? data : bytes({status}) + data;
            padded += bytes({0x80, 0x80 | (delta >> 7), delta & 0x7F, status}) + data;
        }
        ASSERT_EQ(describe(read_piece(Format::midi, midi_file({compact}))),
                  describe(read_piece(Format::midi, midi_file({padded}))))
            << "seed " << seed;
    }
}

TEST(MidiWriter, CarriesTheOriginAndWhatEachTrackIs) {
    Score score;
    score.origin = "prélude.mid#2";
    for (int pitch = 60; pitch < 63; ++pitch) score.add_note(score.add_track(), 0, 480, pitch);
    score.tracks[0].is_given = score.tracks[2].is_chord_symbols = true;
    const Score back = written_and_read(score);
    EXPECT_EQ(back.origin, score.origin);
    for (std::size_t track = 0; track < 3; ++track) {
        EXPECT_EQ(back.tracks[track].is_given, track == 0);
        EXPECT_EQ(back.tracks[track].is_chord_symbols, track == 2);
    }
}

TEST(MidiWriter, RescalesAResolutionThatMidiCannotState) {
    Score score;
    score.ticks_per_quarter = 60000;
    score.add_note(score.add_track(), 30000, 90000, 60);
    const Score back = written_and_read(score);
    EXPECT_EQ(back.ticks_per_quarter, 30720);
    EXPECT_EQ(notes_of(back), (Notes{{15360, 46080, 60}}));
}

TEST(MidiWriter, WritesThePlainBytesOfAPlainPiece) {
    Score score;
    score.ticks_per_quarter = 96;
    score.add_note(score.add_track("", 5), 0, 200, 60, 70);
    EXPECT_EQ(write_midi(score.view()),
              midi_file({bytes({0, 0xFF, 0x51, 3, 7, 0xA1, 0x20, 0, 0xFF, 0x58, 4, 4, 2, 24, 8, 0,
                                0xFF, 0x2F, 0}),
                         bytes({0, 0xC0, 5, 0, 0x90, 60, 70, 0x81, 72, 60, 0, 0, 0xFF, 0x2F, 0})}));
}

TEST(AbcProperties, TransposingAndRetimingChangeOnlyPitchAndTime) {
    constexpr std::array symbols{"C",     "^f",  "f2", "_B,", "B/", "z",  "[CEG]", "c-c",
                                 "(3def", "A>B", "|",  "|",   ":|", "|:", " "};
    for (unsigned seed = 0; seed < 100; ++seed) {
        Dice dice(seed);
        std::string music = "C";
        for (int count = 0; count < 60; ++count) {
            music += symbols.at(static_cast<std::size_t>(dice.below(symbols.size())));
        }
        Notes expected = notes_of(read_piece(Format::abc, "M:4/8\nL:1/8\nK:D\n" + music));
        for (auto& [start, end, pitch] : expected) {
            start *= 2;
            end *= 2;
            pitch += 5;
        }
        ASSERT_EQ(notes_of(read_piece(Format::abc, "M:4/4\nL:1/4\nK:D transpose=5\n" + music)),
                  expected)
            << music;
    }
}

} // namespace
} // namespace rostrum::formats::test
