#include "generators/rig/generator_rig.hpp"
#include "kit/weights/weights.hpp"
#include "support/errors.hpp"

#include <rostrum/builder.hpp>

#include <gtest/gtest.h>

#include <algorithm>

namespace rostrum::test {
namespace {

/// A bass drum on each beat, a held organ chord and a bass line, at 140.
Score band(int bars) {
    PieceBuilder piece;
    piece.tempo(140).drums();
    for (int beat = 0; beat < 4 * bars; ++beat) piece.note(36, 0.25).rest(0.75);
    piece.track("Keys ", 17);
    for (int bar = 0; bar < bars; ++bar) piece.chord({60, 64, 67}, 4);
    piece.track("Low", 34);
    for (int bar = 0; bar < bars; ++bar) piece.melody({36, 43}, 2);
    return piece.build();
}

Value trio(int steps, const Value& tracks = Value::list({"drums", "piano", "bass"})) {
    return Value::object({{"tracks", tracks}, {"steps", steps}, {"batch", 2}, {"transpose", 0}});
}

/// Start and end in twelfths of a quarter, and pitch.
std::vector<std::array<Tick, 3>> steps_of(const Piece& piece, std::string_view name) {
    std::vector<std::array<Tick, 3>> steps;
    for (const Track& track : piece.all_tracks()) {
        if (track.name() != name) continue;
        for (const Note& note : track.notes()) {
            steps.push_back({note.start * 12 / piece.ticks_per_quarter(),
                             note.end * 12 / piece.ticks_per_quarter(), note.pitch});
        }
    }
    return steps;
}

TEST(MuseGan, SeesPhrasesWithRepeatsApartAndDrumsAsOnsets) {
    GeneratorRig rig("musegan", trio(1));
    EXPECT_EQ(rig.train({band(6)})["phrases"].integer(), 3);
    EXPECT_FALSE(rig.sample(1).at(0).notes.empty()) << "even after one step";
    Score phrase = rig.sample(1, {}, "phrases", {band(4)}).at(0);
    const Piece piece = phrase.view();
    using Steps = std::array<Tick, 3>;
    EXPECT_EQ(steps_of(piece, "drums").at(15), (Steps{180, 181, 36}));
    EXPECT_EQ(steps_of(piece, "piano").at(0), (Steps{0, 47, 60}));
    EXPECT_EQ(steps_of(piece, "piano").at(11), (Steps{144, 192, 67}));
    EXPECT_EQ(steps_of(piece, "bass").at(1), (Steps{24, 48, 43}));
    EXPECT_EQ(piece.all_notes().size(), 16U + 12 + 8);
}

TEST(MuseGan, LearnsAPatternAndWritesItWithProgramsAndDrums) {
    GeneratorRig rig("musegan", trio(200));
    rig.train({band(8)});
    Scores samples = rig.sample(70);
    const Piece piece = samples[0].view();
    ASSERT_EQ(piece.all_tracks().size(), 3U);
    EXPECT_EQ(piece.tracks()[1].program, 33);
    EXPECT_EQ(piece.drums().size(), 1U);
    EXPECT_NEAR(piece.tempos()[0].seconds_per_quarter, 60 / 140.0, 1e-6);
    EXPECT_FALSE(steps_of(piece, "piano").empty());
    for (const auto& [start, end, pitch] : steps_of(piece, "piano"))
        EXPECT_TRUE(pitch == 60 || pitch == 64 || pitch == 67) << pitch;
    EXPECT_EQ(notes_of(rig.sample(1)[0]), notes_of(samples[0]));
    EXPECT_EQ(notes_of(rig.sample(66)[65]), notes_of(samples[65]));
    EXPECT_GT(rig.sample(1, Value::object({{"bars", 6}}))[0].view().end(), 5 * 4 * 480);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "train it with `given`",
                        message_of([&] { rig.sample(1, {}, "accompany", {band(4)}); }));
}

TEST(MuseGan, KeepsTheGivenTrackAsItCame) {
    Value params = trio(60, Value::list({"keys", "LOW"}));
    params["given"] = "low";
    GeneratorRig rig("musegan", params);
    rig.train({band(8)});
    const Score primer = PieceBuilder(100)
                             .tempo(77)
                             .track("Cello", 42)
                             .note(36, 2.01, 55)
                             .melody({43, 36, 43, 36, 43, 36, 43, 36, 43}, 2)
                             .build();
    Score result = rig.sample(1, {}, "accompany", {primer}).at(0);
    EXPECT_NEAR(result.tempos.at(0).seconds_per_quarter, 60 / 77.0, 1e-6);
    ASSERT_EQ(result.tracks.size(), 2U);
    EXPECT_EQ(result.tracks[0].program, 42);
    EXPECT_EQ(result.tracks[1].program, 17);
    EXPECT_EQ(result.notes[0].velocity, 55);
    for (const Note& note : result.notes) {
        EXPECT_TRUE(note.track == 0 || (note.pitch >= 60 && note.pitch <= 67)) << note.pitch;
    }
    std::erase_if(result.notes, [](const Note& note) { return note.track != 0; });
    EXPECT_EQ(notes_of(result), notes_of(primer));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "needs primers", message_of([&] { rig.sample(1); }));
}

TEST(MuseGan, TrainsEitherDesignAtAnyWidthAndSaysWhich) {
    const auto parameters = [](const char* design, int width) {
        Value params = trio(1);
        params["design"] = design;
        params["width"] = width;
        GeneratorRig rig("musegan", params);
        const Value figures = rig.train({band(4)});
        EXPECT_EQ(figures["design"].text(), design);
        EXPECT_FALSE(rig.sample(1).at(0).notes.empty());
        rig.model.state["architecture"]["width"] = 2 * width;
        EXPECT_PRED_FORMAT2(testing::IsSubstring, "another network",
                            message_of([&] { rig.sample(1); }));
        return figures["parameters"].integer();
    };
    EXPECT_LT(parameters("own", 32), parameters("own", 64));
    EXPECT_NE(parameters("own", 32), parameters("published", 32));
}

TEST(MuseGan, FineTunesFromItsBaseAtTheGivenRate) {
    GeneratorRig base("musegan", trio(2));
    base.train({band(4)});
    const auto largest_move = [&](double rate) {
        Value params = trio(1);
        params["learning_rate"] = rate;
        GeneratorRig tuned;
        registry::Generator(configured("musegan", params))
            .train({.corpus = stream_of({band(5)}),
                    .valid = stream_of({}),
                    .model_folder = tuned.model.folder,
                    .checkpoint_folder = tuned.checkpoint_folder,
                    .base = base.model},
                   tuned.services);
        const auto matrix_of = [](const GeneratorRig& rig) {
            return generators::read_safetensors(std::filesystem::path(rig.model.folder) /
                                                "weights.safetensors")
                .at("generator.bar0.matrix");
        };
        return (matrix_of(tuned) - matrix_of(base)).abs().max().item<double>();
    };
    // Adam's first step is as long as its rate.
    for (const double rate : {1e-4, 1e-2}) EXPECT_NEAR(largest_move(rate), rate, rate / 10);
}

TEST(MuseGan, RefusesWhatWouldHaveNoEffect) {
    Value deep = trio(1);
    deep["layers"] = 2;
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "layers has no meaning",
                        message_of([&] { GeneratorRig("musegan", deep).train({band(4)}); }));
    GeneratorRig rig("musegan", trio(1));
    rig.train({band(4)});
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "grid has no effect",
                        message_of([&] { rig.sample(1, Value::object({{"grid", 3}})); }));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "bars has no effect", message_of([&] {
                            rig.sample(1, Value::object({{"bars", 8}}), "phrases", {band(4)});
                        }));
}

TEST(MuseGan, ListsTheTracksThatACorpusHas) {
    const std::string message = message_of([] { GeneratorRig("musegan").train({band(8)}); });
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "no track for guitar, strings", message);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "bass (1), drums (1), piano (1)", message);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "Low (1)", message);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "without four bars",
                        message_of([] { GeneratorRig("musegan", trio(1)).train({band(3)}); }));
}

} // namespace
} // namespace rostrum::test
