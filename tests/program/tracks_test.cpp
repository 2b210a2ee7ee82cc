#include "program/workspace.hpp"

#include <rostrum/music/edit.hpp>
#include <rostrum/random.hpp>

#include <fmt/format.h>

namespace rostrum::test {
namespace {

/// Sixteen bars of a tune, of sparse fills above it, and of chords.
Score three_part_song(std::uint64_t seed, std::uint64_t backing_seed) {
    constexpr std::array scale{0, 2, 4, 5, 7, 9, 11};
    Random tune(seed);
    Random backing(~backing_seed);
    Score song;
    for (const char* name : {"Lead", "Fills", "Keys"}) song.add_track(name);
    const auto play = [&](std::uint32_t track, Tick start, Tick length, int degree) {
        song.add_note(track, start, start + length, 12 * (degree / 7) + scale[degree % 7]);
    };
    int degree = 39;
    for (Tick now = 0; now < 16 * Tick{1920}; now += 240) {
        degree = std::clamp(degree + tune.between(-2, 2), 35, 44);
        if (tune.uniform() < 0.7) play(0, now, 240, degree);
        if (now % 3840 >= 2880 && backing.uniform() < 0.8)
            play(1, now, 240, backing.between(44, 54));
        if (now % 960 != 0) continue;
        const int root = backing.between(24, 30);
        for (const int third : {0, 2, 4})
            play(2, now, backing.between(3, 4) * Tick{240}, root + third);
    }
    song.normalise();
    return song;
}

/// Turns the order of the tracks by `turn` places, and gives them these names.
Score reordered(Score song, int turn, const std::array<const char*, 3>& names = {"", "", ""}) {
    for (Note& note : song.notes) note.track = (note.track + turn) % 3;
    for (std::size_t i = 0; i < 3; ++i) song.tracks[i] = {names[i]};
    return song;
}

Score only_tracks(Score song, const std::vector<bool>& kept) {
    keep_tracks(song, kept);
    return song;
}

} // namespace

class Tracks : public Program {
protected:
    Tracks() {
        save("real", [](int i) { return three_part_song(500 + i, 500 + i); });
        save("named", song);
    }

    static Score song(int i) { return three_part_song(i, i); }

    template <class Make> void save(const std::string& folder, Make make) const {
        for (int i = 0; i < 30; ++i)
            write_piece(here, fmt::format("{}/{:02}.mid", folder, i), make(i));
    }

    /// Runs `compare`, and returns results.json.
    Value compare(Arguments arguments, const char* method = "--profile") {
        arguments.insert(arguments.begin(), {"compare", "--out", "out"});
        arguments.insert(arguments.end(), {method, "yang_lerch"});
        printed = ok(arguments).out;
        return parse_json(read_file(here / "out/results.json"));
    }

    static double score_of(const Value& findings, std::size_t candidate) {
        return findings["comparisons"].items()[candidate]["score"].number();
    }
    static double mean_notes(const Value& findings, std::size_t set) {
        return findings["sets"].items()[set]["features"]["note_count"]["mean"].number();
    }

    std::string printed;
};

TEST_F(Tracks, PartsScoreTheSameInAnyOrderUnderAnyNames) {
    save("shuffled", [](int i) { return reordered(song(i), i); });
    save("misnamed", [](int i) { return reordered(song(i), 1, {"Lead", "Fills", "Keys"}); });
    const Value results = compare({"real", "named", "shuffled", "misnamed", "--by", "track"});
    ASSERT_EQ(results["parts"].size(), 3);
    for (const Value& part : results["parts"].items()) {
        for (const std::size_t set : {2, 3}) EXPECT_EQ(mean_notes(part, set), mean_notes(part, 1));
        EXPECT_NEAR(score_of(part, 1), score_of(part, 0), 1e-6);
    }
    const Value& lead = results["track_matches"].items()[9];
    EXPECT_EQ(lead["set"].text(), "misnamed");
    EXPECT_EQ(lead["part"].text(), "Lead");
    EXPECT_EQ(lead["by"].text(), "notes");
    EXPECT_EQ(lead["track"].text(), "name:Fills");
    EXPECT_TRUE(printed.find(R"(Lead is "Fills" (100%))") != std::string::npos) << printed;
    EXPECT_NE(read_file(here / "out/report.html").find("Lead is in varying tracks"),
              std::string::npos);
}

TEST_F(Tracks, AReferenceWithoutNamesHasRoles) {
    save("shuffled", [](int i) { return reordered(song(i), i); });
    const Value results = compare({"shuffled", "named", "--by", "track"});
    std::vector<std::string> names;
    for (const Value& part : results["parts"].items()) {
        names.push_back(part["name"].text());
        EXPECT_EQ(mean_notes(part, 0), mean_notes(part, 1));
    }
    EXPECT_EQ(names, (Arguments{"chords", "melody", "voice 2"}));
}

TEST_F(Tracks, ANameSelectsItsPartInACandidateWithoutNames) {
    save("shuffled", [](int i) { return reordered(song(i), i); });
    const Arguments arguments{"real", "named", "shuffled", "--tracks", "fills"};
    // The paper's method goes by the names alone.
    EXPECT_EQ(compare(arguments)["track_matches"].size(), 0U);
    const Value results = compare(arguments, "--metrics");
    EXPECT_EQ(mean_notes(results, 2), mean_notes(results, 1));
    EXPECT_LT(mean_notes(results, 2), 32);
}

TEST_F(Tracks, TheUserMayStateTheMatching) {
    save("turned", [](int i) { return reordered(song(i), 1); });
    const Value unasked = compare({"real", "named", "turned", "--tracks", "Lead"}, "--metrics");
    const Value stated =
        compare({"real", "named", "turned", "--tracks", "Lead", "--match", "turned:Lead=0"});
    EXPECT_EQ(mean_notes(stated, 2), 96);
    EXPECT_EQ(mean_notes(stated, 1), mean_notes(unasked, 2));
    EXPECT_NE(stated["signature"], unasked["signature"]);
    for (const auto& [match, message] :
         {std::pair{"Leed=0", "Lead"}, {"Lead", "PART=TRACK"}, {"Lead=7", "no piece of 'turned'"}})
        EXPECT_NE(fails(2, {"compare", "real", "turned", "--match", match}).find(message),
                  std::string::npos)
            << match;
}

TEST_F(Tracks, OpeningsAreLeftOutOfFilesMadeElsewhere) {
    const auto bars = [](Score whole, Tick from, Tick to) {
        Score part;
        slice(whole.view(), from * 1920, to * 1920, part);
        return part;
    };
    save("openings", [&](int i) { return bars(song(29 - i), 0, 4); });
    save("continued", [](int i) { return reordered(song(i), i); });
    save("alone", [&](int i) { return bars(song(i), 4, 16); });
    const Value results = compare({"real", "continued", "alone", "--primers", "openings"});
    EXPECT_EQ(mean_notes(results, 1), mean_notes(results, 2));
    EXPECT_NE(printed.find("30 of 30 outputs of 'continued', 0 of 30 outputs of 'alone'"),
              std::string::npos)
        << printed;
}

TEST_F(Tracks, AGivenMelodyIsNeitherScoredNorCalledACopy) {
    save("melodies", [](int i) { return only_tracks(song(i), {true, false, false}); });
    save("backed", [](int i) { return reordered(three_part_song(i, 900 + i), i); });
    const auto copied = [](const Value& results) {
        return results["comparisons"].items()[0]["copying"]["copied_share"].number();
    };
    EXPECT_GT(copied(compare({"real", "backed", "--train", "named"})), 0.3);
    const Value results = compare({"real", "backed", "--train", "named", "--primers", "melodies"});
    EXPECT_EQ(copied(results), 0);
    EXPECT_NE(printed.find("left out of every set: Lead."), std::string::npos) << printed;

    save("real-backing",
         [](int i) { return only_tracks(three_part_song(0, 500 + i), {false, true, true}); });
    save("backing",
         [](int i) { return only_tracks(three_part_song(0, 900 + i), {false, true, true}); });
    EXPECT_NEAR(score_of(results, 0), score_of(compare({"real-backing", "backing"}), 0), 1e-6);
}

TEST_F(Tracks, ASampleRecordsItsPrimerThoughItsGeneratorDoesNot) {
    save("melodies", [](int i) { return only_tracks(song(29 - i), {true, false, false}); });
    here.write("outside.json", R"({"format": 1, "nodes": {
        "real":    {"use": "corpus", "params": {"path": "real"}},
        "given":   {"use": "corpus", "params": {"path": "melodies"}},
        "mine":    {"use": "command", "params": {"arguments": ["sh", "-c", "cp named/* $0", "{out}", "{primers}"]}},
        "samples": {"use": "sample", "in": {"model": "mine", "primers": "given"}, "params": {"count": 30}},
        "midi":    {"use": "write_midi", "in": {"corpus": "samples"}},
        "scores":  {"use": "compare", "in": {"reference": "real", "candidates": "samples"}}}})");
    EXPECT_NE(ok({"run", "outside.json", "--allow-commands", "--out", "ran"})
                  .out.find("every set: Lead."),
              std::string::npos);
    Score sample;
    formats::decode(read_file(here / "ran/midi/003.mid"), formats::Format::midi, sample);
    sample.normalise();
    EXPECT_EQ(sample.origin, "26.mid");
    EXPECT_EQ(sample.primer_end, 0);
    EXPECT_TRUE(sample.tracks[0].is_given);
}

} // namespace rostrum::test
