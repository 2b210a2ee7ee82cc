#include "kinds.hpp"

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
