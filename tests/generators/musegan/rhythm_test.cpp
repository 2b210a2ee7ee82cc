#include "musegan/rhythm.hpp"
#include "musegan/rolls.hpp"

#include <gtest/gtest.h>

namespace rostrum::generators::musegan {
namespace {

/// On the second of two tracks: a C for five steps, and at once an E for one.
Music two_notes() {
    const torch::Tensor rolls = empty_rolls(1, {}, 2);
    paint(std::array{BarNotes{{1, 60, 0, 5}, {1, 64, 6, 7}}}, 0, {}, rolls[0]);
    return music_of(rolls.to(torch::kFloat), small_config(Variant::hybrid, 2));
}

TEST(Rhythm, HasTheStepsThatSoundTheTimesThatHoldAndTheBarsThatPlay) {
    const torch::Tensor rhythm = two_notes().rhythm[0];
    const torch::Tensor expected =
        torch::tensor({{1, 1, 1, 0, 1}, {1, 1, 0, 1, 1}, {1, 0, 0, 0, 1}}, torch::kFloat);
    EXPECT_TRUE(rhythm.select(1, 1).slice(0, 0, 3).equal(expected)) << rhythm.slice(0, 0, 3);
    EXPECT_TRUE(rhythm.sum().equal(expected.sum() + 13)) << "it plays at all 16 times of the bar";
}

TEST(Rhythm, AndPitchesMakeTheMusicAgain) {
    const Music real = two_notes();
    const Music made = articulate(real.rolls.unflatten(3, {-1, 12}).amax(3), real.rhythm, {});
    EXPECT_TRUE(made.rolls.equal(real.rolls));
    EXPECT_TRUE(made.chroma.equal(real.chroma));
}

TEST(Rhythm, HoldsThePitchesOfOneTrackForAsLongAsItSays) {
    torch::manual_seed(1);
    const torch::Tensor pitches = torch::randn({1, 4, octaves, 2, 12});
    const torch::Tensor rhythm = torch::full({1, 4, 2, 5}, -100.0);
    rhythm[0].slice(0, 1, 3).select(1, 1).select(1, 3).fill_(100);
    const torch::Tensor expected = pitches.clone();
    expected[0].slice(0, 1, 3).select(2, 1).copy_(pitches[0][0].select(1, 1));
    for (const bool learns : {true, false}) {
        const torch::Tensor logits = pitches.flatten(1, 2).clone().requires_grad_(learns);
        EXPECT_TRUE(hold_pitches(logits, rhythm).allclose(expected.flatten(1, 2)));
    }
}

TEST(Rhythm, TheNotesThatAreReadAreTheRollsThatTheCriticSees) {
    torch::manual_seed(1);
    const Grid grid;
    const auto signs = [](torch::IntArrayRef sizes) {
        return 20 * torch::randn(sizes, torch::kBFloat16).sign();
    };
    const torch::Tensor pitches = signs({1, grid.patches_per_phrase(), 1, 12});
    const torch::Tensor rhythm = signs({1, grid.times_per_phrase(), 1, grid.rhythm_size()});
    NoteReader sampled(grid, false);
    NoteReader judged(grid, false);
    EXPECT_TRUE(sampled.read(pitches[0].select(1, 0), 0, gate_logits(rhythm)[0].select(1, 0)));
    judged.read(articulate(pitches.sigmoid().round(), rhythm_from_logits(rhythm), grid)
                    .rolls[0]
                    .select(1, 0),
                0);
    const auto fields = [](const StepNote& note) {
        return std::tuple(note.start, note.end, note.pitch);
    };
    EXPECT_TRUE(std::ranges::equal(sampled.notes(), judged.notes(), {}, fields, fields));
}

TEST(Chroma, IsHowLongEachPitchClassSoundsInABeat) {
    const torch::Tensor chroma = two_notes().chroma;
    EXPECT_EQ(chroma[0][0][1][0].item<double>(), 5.0 / 4);
    EXPECT_EQ(chroma[0][0][1][4].item<double>(), 1.0 / 4);
    EXPECT_EQ(chroma.sum().item<double>(), 6.0 / 4);
}

} // namespace
} // namespace rostrum::generators::musegan
