#include "kinds.hpp"

#include <set>

namespace rostrum::test {
namespace {

using Samples = EveryKind;

TEST_P(Samples, NameTheirPrimersAndMarkWhatWasGiven) {
    if (!kind.needs_primers) {
        for (const Score& piece : sample()) EXPECT_EQ(piece.origin, "");
    }
    if (kind.primed.empty()) return;
    Scores pieces = rig.sample(4, kind.sampling, kind.primed, lead_sheets(2));
    std::map<std::string, int> origins;
    for (Score& piece : pieces) {
        ++origins[piece.origin];
        for (const Score::Part& track : piece.tracks) {
            const bool is_primer =
                track.name == (kind.label == "over_chords" ? "Chords" : "Fiddle");
            EXPECT_EQ(track.is_given, kind.needs_primers && is_primer) << track.name;
        }
        EXPECT_EQ(std::ranges::count(piece.tracks, true, &Score::Part::is_given),
                  kind.needs_primers ? 1 : 0);
    }
    EXPECT_EQ(origins, (std::map<std::string, int>{{"tune1", 2}, {"tune2", 2}}));
}

TEST_P(Samples, AreNotWrittenOnceTheJobIsCancelled) {
    rig.services.cancelled = [] { return true; };
    EXPECT_THROW(sample(), Cancelled);
}

INSTANTIATE_TEST_SUITE_P(Kinds, Samples, testing::ValuesIn(model_kinds()),
                         testing::PrintToStringParamName());

/// The corpus lies from G to the E above, and the primer keeps to its lowest four notes. Centred by
/// itself, the primer would lie an octave above all that the model knows.
TEST(Continuations, StayInTheRegisterOfTheirPrimers) {
    constexpr std::array compass{67, 69, 71, 72, 74, 76};
    Random random(1);
    Scores corpus;
    while (corpus.size() < 8) {
        PieceBuilder tune;
        for (int note = 0; note < 32; ++note) tune.note(compass.at(random.below(6)), 0.5);
        corpus.push_back(tune.build());
    }
    const std::set<std::string> labels{"markov", "basic_rnn", "performance_rnn", "music_vae",
                                       "tune",   "melody",    "performance"};
    for (ModelKind kind : model_kinds()) {
        if (!labels.contains(kind.label) || !is_built(kind.generator)) continue;
        if (kind.label != "markov") {
            kind.params["steps"] = 30;
            kind.params["batch"] = 4;
            kind.params["width"] = 64;
        }
        GeneratorRig rig(kind.generator, kind.params);
        rig.train(corpus);
        const bool plays = kind.label.starts_with("performance");
        Value sampling = Value::object({{"top_p", 0.8}});
        if (kind.primed == "continue") sampling[plays ? "seconds" : "bars"] = 4;
        for (const int shift : {0, -12, 24, plays ? -36 : -7}) {
            SCOPED_TRACE(kind.label + " " + std::to_string(shift));
            PieceBuilder primer;
            for (const int pitch : {67, 69, 71, 67, 72, 71, 69, 67}) primer.note(pitch + shift, 1);
            std::vector<int> pitches;
            for (const Score& piece : rig.sample(4, sampling, kind.primed, {primer.build()})) {
                EXPECT_TRUE(piece.primer_end == 0 || piece.notes.at(0).pitch == 67 + shift);
                for (const Note& note : piece.notes) {
                    if (note.start >= piece.primer_end) pitches.push_back(note.pitch);
                }
            }
            ASSERT_GT(pitches.size(), 8U);
            std::ranges::sort(pitches);
            EXPECT_NEAR(pitches[pitches.size() / 2], 71.5 + shift, 4.5);
        }
    }
}

TEST(Interpolation, GivesThePointsOfOnePathOneOrigin) {
    if (!is_built("music_vae")) GTEST_SKIP() << "skipped: needs the neural generators";
    GeneratorRig vae("music_vae", Value::object({{"steps", 1}, {"bars", 2}}));
    vae.train(lead_sheets(3));
    const Scores path =
        vae.sample(6, Value::object({{"points", 3}}), "interpolate", lead_sheets(4));
    for (std::size_t index = 0; index < path.size(); ++index)
        EXPECT_EQ(path[index].origin, index < 3 ? "tune1 to tune2" : "tune3 to tune4");

    GeneratorRig gan(
        "musegan",
        Value::object({{"steps", 1}, {"batch", 2}, {"tracks", Value::list({"0", "1"})}}));
    gan.train(lead_sheets(3));
    const Scores grids = gan.sample(8, Value::object({{"mode", "interpolation"}, {"grid", 2}}));
    for (std::size_t index = 0; index < grids.size(); ++index)
        EXPECT_EQ(grids[index].origin, index < 4 ? "interpolation 0" : "interpolation 1");
}

} // namespace
} // namespace rostrum::test
