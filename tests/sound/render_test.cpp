#include "can_render.hpp"
#include "formats/formats.hpp"
#include "signal.hpp"
#include "support/program.hpp"

#include <rostrum/builder.hpp>
#include <support/files.hpp>

#include <gtest/gtest.h>

#include <cstring>

namespace rostrum::test {
namespace {

/// Pieces go at 60 quarters a minute, so that a quarter is a second.
class Render : public testing::Test {
protected:
    void SetUp() override { SKIP_WITHOUT_FLUIDSYNTH(); }

    static PieceBuilder piece() { return PieceBuilder().tempo(60); }

    void save(const std::string& name, Score score) const {
        folder.write(name, formats::write_midi(score.view()));
    }

    Outcome render(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), "render");
        return rostrum(folder, arguments);
    }

    /// The louder channel of each frame if `is_peaks`, and otherwise their mean.
    Signal read(const std::string& name, bool is_peaks = false) const {
        const std::string bytes = read_file(folder / name);
        std::vector<std::int16_t> samples((bytes.size() - 44) / 2);
        std::memcpy(samples.data(), bytes.data() + 44, bytes.size() - 44);
        Signal signal;
        for (std::size_t i = 0; i < samples.size(); i += 2) {
            const int twice = is_peaks
                                  ? 2 * std::max(std::abs(samples[i]), std::abs(samples[i + 1]))
                                  : samples[i] + samples[i + 1];
            signal.samples.push_back(static_cast<float>(twice) / 65536);
        }
        return signal;
    }

    Signal hear(const Score& score) const {
        save("piece.mid", score);
        const Outcome outcome = render({"piece.mid", "--out", "sound"});
        EXPECT_EQ(outcome.status, 0);
        EXPECT_EQ(outcome.err, "");
        return read("sound/piece.wav");
    }

    Scratch folder;
};

TEST_F(Render, WritesAStandardHeader) {
    const Signal sound = hear(piece().note(60).build());
    const std::string bytes = read_file(folder / "sound/piece.wav");
    const auto field = [&](std::size_t at) {
        std::uint32_t number = 0;
        std::memcpy(&number, bytes.data() + at, 4);
        return number;
    };
    using namespace std::string_literals;
    EXPECT_EQ(bytes.substr(0, 4), "RIFF");
    EXPECT_EQ(field(4), bytes.size() - 8);
    EXPECT_EQ(bytes.substr(8, 32),
              "WAVEfmt \x10\0\0\0\x01\0\x02\0\x44\xAC\0\0\x10\xB1\x02\0\x04\0\x10\0data"s);
    EXPECT_EQ(field(40), bytes.size() - 44);
    EXPECT_LT(sound.peak(sound.seconds() - 0.01), 0.001) << "the last note is cut off";
    EXPECT_LT(sound.seconds(), 5);
}

TEST_F(Render, NotesHaveTheirPitchesAndOnsetsThroughAChangeOfTempo) {
    const std::vector pitches{40, 48, 55, 60, 69, 76, 84};
    const std::vector<double> starts{0.5, 1.5, 2.5, 3.5, 5.5, 7.5, 9.5};
    PieceBuilder builder = piece().at(3.5).tempo(30).at(0.5);
    for (const int pitch : pitches) builder.note(pitch, 0.3).rest(0.7);
    const Signal sound = hear(builder.build());
    EXPECT_EQ(sound.peak(0, 0.499), 0);
    for (std::size_t i = 0; i < pitches.size(); ++i) {
        EXPECT_NEAR(sound.pitch(starts[i] + 0.15), pitches[i], 0.15);
        EXPECT_NEAR(sound.onset(starts[i] - 0.1), starts[i], 0.008) << pitches[i];
    }
}

TEST_F(Render, AnOrganHoldsItsNoteAndAPianoDoesNot) {
    const Signal piano = hear(piece().track("", 0).note(72, 3).build());
    const Signal organ = hear(piece().track("", 19).note(72, 3).build());
    EXPECT_LT(piano.level(2.5, 3), 0.25 * piano.level(0.1, 0.6));
    EXPECT_GT(organ.level(2.5, 3), 0.7 * organ.level(0.1, 0.6));
}

/// A piece's last notes die away in full, so the same note alone shows what an earlier one loses.
TEST_F(Render, ANoteIsDroppedOnlyOnceItCannotBeHeard) {
    for (const int program : {0, 19, 30, 38, 48, 80}) {
        for (const double length : {0.01, 0.4}) {
            PieceBuilder builder = piece().track("", program).note(57, length);
            const Signal whole = hear(builder.build());
            Signal lost = hear(builder.at(3).note(57, 0.01).build());
            lost.samples.resize(std::min<std::size_t>(whole.samples.size(), 2 * 44100));
            std::ranges::transform(lost.samples, whole.samples, lost.samples.begin(), std::minus{});
            EXPECT_LT(lost.peak(), whole.peak() / 100) << program << " for " << length;
        }
    }
}

TEST_F(Render, DrumsAreDrums) {
    const Signal sound = hear(piece().drums().note(36, 0.1).at(1).note(42, 0.1).build());
    EXPECT_LT(sound.brightness(0.03, 0.1), 600);
    EXPECT_GT(sound.brightness(1, 1.1), 4000);
    EXPECT_TRUE(std::isnan(sound.pitch(1.01)));
}

TEST_F(Render, ThePedalHoldsANoteUntilItLifts) {
    Score score = piece().note(48, 0.2).at(4).note(48, 0.2).build();
    const Signal dry = hear(score);
    score.pedal = {{.tick = 0, .value = 127}, {.tick = 960, .value = 0}};
    const Signal held = hear(score);
    EXPECT_GT(held.level(1.5, 2), 10 * dry.level(1.5, 2));
    EXPECT_LT(held.level(3.4, 3.9), held.level(1.5, 2) / 10);
}

TEST_F(Render, EveryTrackSoundsAndAUnisonCutsNoneOff) {
    PieceBuilder builder = piece().track("", 19).note(60, 2).track("", 19).note(60, 0.2);
    for (int track = 0; track < 20; ++track) builder.track("", track).at(4 + track).note(60, 0.4);
    const Signal sound = hear(builder.build());
    EXPECT_GT(sound.level(1.5, 2), 0.01);
    for (int start = 4; start < 24; ++start)
        EXPECT_GT(sound.peak(start, start + 0.3), 0.01) << start;
}

TEST_F(Render, SoftStaysSoftAndNothingClips) {
    const double soft = hear(piece().note(60, 1, 40).build()).peak();
    const double loud = hear(piece().note(60, 1, 120).build()).peak();
    EXPECT_GT(loud, 3 * soft);
    EXPECT_GT(loud, 0.1);
    PieceBuilder builder = piece();
    for (int track = 0; track < 12; ++track) {
        builder.track("", 56 + track);
        for (int pitch = 21; pitch < 109; ++pitch) builder.at(0).note(pitch, 0.5, 127);
    }
    hear(builder.build());
    const Signal peaks = read("sound/piece.wav", true);
    EXPECT_NEAR(peaks.peak(), 0.89, 0.001);
    EXPECT_LE(std::ranges::count(peaks.samples, peaks.peak()), 2) << "the peaks are flat";
}

TEST_F(Render, EvenLoudnessIgnoresVelocityAndRests) {
    save("set/soft.mid", piece().track("", 19).note(60, 2, 30).build());
    save("set/loud.mid", piece().track("", 19).note(60, 2, 127).rest(8).note(60, 2, 127).build());
    ASSERT_EQ(render({"set", "--out", "sound", "--loudness", "even"}).status, 0);
    EXPECT_NEAR(read("sound/soft.wav").level(0, 2) / read("sound/loud.wav").level(0, 2), 1, 0.1);
}

TEST_F(Render, ThreadsNeighboursAndGraphsChangeNothing) {
    for (int pitch = 60; pitch < 64; ++pitch)
        save("set/" + std::to_string(pitch) + ".mid", piece().note(pitch, 0.3).build());
    folder.write("graph.json",
                 R"({"format": 1, "nodes": {"set": {"use": "corpus", "params": {"path": "set"}},
                                             "sound": {"use": "write_audio", "in": {"corpus": "set"}}}})");
    ASSERT_EQ(render({"set", "--out", "all", "--threads", "1"}).status, 0);
    ASSERT_EQ(render({"set/62.mid", "--out", "one"}).status, 0);
    const Outcome run = rostrum(folder, {"run", "graph.json", "--out", "run"});
    ASSERT_EQ(run.status, 0) << run.err;
    for (const std::string other : {"one", "run/sound"})
        EXPECT_TRUE(read_file(folder / "all/62.wav") == read_file(folder / (other + "/62.wav")));
}

TEST_F(Render, AnOpeningRestIsSilentWhateverTheHeapHeld) {
    const Signal clean = hear(piece().rest(1).note(60).build());
    for (const std::string filling : {"1", "129", "190"}) {
        ASSERT_EQ(
            run_program(folder, {"env", "MALLOC_PERTURB_=" + filling, build_dir() / "bin/rostrum",
                                 "render", "piece.mid", "--out", filling})
                .status,
            0);
        const Signal sound = read(filling + "/piece.wav");
        EXPECT_EQ(sound.peak(0, 0.99), 0);
        EXPECT_TRUE(sound.samples == clean.samples);
    }
}

TEST_F(Render, ExitsCleanlyWhileFluidSynthsThreadsSpin) {
    save("piece.mid", piece().note(60).build());
    const Outcome outcome =
        run_program(folder, {"env", "OMP_NUM_THREADS=2", "OMP_WAIT_POLICY=active",
                             build_dir() / "bin/rostrum", "render", "piece.mid", "--out", "sound"});
    EXPECT_EQ(outcome.status, 0);
}

TEST_F(Render, SetsGetFoldersAndNoFileIsLost) {
    for (const std::string name : {"a/1.mid", "a/2.mid", "b/1.mid"})
        save(name, piece().note(60, 0.1).build());
    folder.write("a/torn.mid", "MThd");
    const Outcome both = render({"a", "b", "--out", "both"});
    EXPECT_NE(both.err.find("torn.mid"), std::string::npos) << both.err;
    ASSERT_EQ(render({"a/1.mid", "b/1.mid", "--out", "namesakes"}).status, 0);
    for (const std::string name : {"a/1.mid", "a/2.mid", "b/1.mid"})
        ASSERT_EQ(render({name, "--out", "in-turn"}).status, 0);
    for (const std::string name : {"both/a/1", "both/a/2", "both/b/1", "namesakes/a/1",
                                   "namesakes/b/1", "in-turn/1", "in-turn/2"})
        EXPECT_TRUE(fs::exists(folder / (name + ".wav"))) << name;

    folder.write("in-turn/2.wav", "the user's own");
    EXPECT_EQ(render({"a", "--out", "in-turn"}).status, 1);
    EXPECT_EQ(read_file(folder / "in-turn/2.wav"), "the user's own");
}

TEST_F(Render, ABadFileAmongOthersIsNamedOnceAndSkipped) {
    save("piece.mid", piece().note(60).build());
    save("endless.mid", piece().note(60, 4000).build());
    folder.write("torn.mid", "MThd");
    const Outcome outcome = render({"endless.mid", "torn.mid", "piece.mid", "--out", "sound"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(fs::exists(folder / "sound/piece.wav"));
    for (const std::string name : {"endless.mid", "torn.mid"}) {
        EXPECT_NE(outcome.err.find(name), std::string::npos) << outcome.err;
        EXPECT_EQ(outcome.err.find(name), outcome.err.rfind(name)) << outcome.err;
    }
}

TEST_F(Render, SaysWhatItLacks) {
    save("piece.mid", piece().note(60).build());
    save("endless.mid", piece().note(60, 4000).build());
    const auto refusal = [&](std::vector<std::string> arguments) {
        arguments.insert(arguments.end(), {"--out", "sound"});
        const Outcome outcome = render(arguments);
        EXPECT_NE(outcome.status, 0);
        EXPECT_FALSE(fs::exists(folder / "sound"));
        return outcome.err;
    };
    EXPECT_NE(refusal({"piece.mid", "--soundfont", "absent.sf2"}).find("fluid-soundfont-gm"),
              std::string::npos);
    EXPECT_NE(refusal({"piece.mid", "--soundfont", "piece.mid"}).find("is not a SoundFont"),
              std::string::npos);
    EXPECT_NE(refusal({"endless.mid"}).find("lasts 67 minutes"), std::string::npos);
}

} // namespace
} // namespace rostrum::test
