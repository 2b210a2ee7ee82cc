#include "musegan/fused.hpp"
#include "musegan/music.hpp"
#include "musegan/patches.hpp"

#include <gtest/gtest.h>

namespace rostrum::generators::musegan {
namespace {

using Tensors = std::vector<torch::Tensor>;

/// On the second of two tracks: a C for five steps, and at once an E for one.
Music two_notes() {
    const BarNotes bar{{1, 60, 0, 5}, {1, 64, 6, 7}};
    return music_of(std::array{paint({bar}, 0, {}, 2)}, {});
}

/// Doubles take the plain path, so the fused one must give their results and gradients.
void expect_fused_as_plain(const Tensors& inputs,
                           const std::function<Tensors(const Tensors&)>& operation) {
    const auto run = [&](torch::ScalarType type) {
        Tensors own;
        for (const torch::Tensor& input : inputs)
            own.push_back(input.to(type).detach().requires_grad_());
        Tensors results = operation(own);
        torch::manual_seed(2);
        Tensors slopes;
        for (const torch::Tensor& result : results)
            slopes.push_back(torch::randn(result.sizes()).to(type));
        std::ranges::copy(torch::autograd::grad(results, own, slopes), std::back_inserter(results));
        return results;
    };
    const Tensors plain = run(torch::kDouble);
    for (std::size_t index = 0; const torch::Tensor& fused : run(torch::kFloat)) {
        EXPECT_TRUE(fused.to(torch::kDouble).allclose(plain[index], 1e-3, 1e-3)) << index;
        ++index;
    }
}

TEST(Rhythm, HasTheStepsThatSoundTheTimesThatHoldAndTheBarsThatPlay) {
    const torch::Tensor rhythm = two_notes().rhythm[0];
    const torch::Tensor expected =
        torch::tensor({{1, 1, 1, 0, 1}, {1, 1, 0, 1, 1}, {1, 0, 0, 0, 1}}, torch::kFloat);
    EXPECT_TRUE(rhythm.select(1, 1).slice(0, 0, 3).equal(expected)) << rhythm.slice(0, 0, 3);
    EXPECT_TRUE(rhythm.sum().equal(expected.sum() + 13)) << "it plays at all 16 times of the bar";
}

TEST(Rhythm, PitchesAndCompassMakeTheMusicAgain) {
    const Music real = two_notes();
    const torch::Tensor pitches = real.rolls.unflatten(3, {-1, 12}).amax(3);
    pitches.select(1, 0).fill_(1); // strays in the lowest octave
    const Music made = perform(pitches, 200 * real.rhythm - 100, 200 * real.compass - 100, true);
    for (const auto view : Music::views) EXPECT_TRUE((made.*view).allclose(real.*view));
    EXPECT_EQ(real.compass.sum().item<int>(), 5) << "from C to E";
    EXPECT_EQ(real.compass[0][3][1].slice(0, 0, 5).sum().item<int>(), 5);
}

TEST(Rhythm, HoldsThePitchesOfOneTrackForAsLongAsItSays) {
    torch::manual_seed(1);
    const torch::Tensor pitches = torch::randn({1, 4, octaves, 2, 12});
    const torch::Tensor shares = torch::zeros({1, 4, 2});
    shares[0].slice(0, 1, 3).select(1, 1).fill_(1);
    const torch::Tensor expected = pitches.clone();
    expected[0].slice(0, 1, 3).select(2, 1).copy_(pitches[0][0].select(1, 1));
    EXPECT_TRUE(
        hold_pitches(pitches.flatten(1, 2), shares).allclose(expected.flatten(1, 2), 1e-5, 1e-5));
}

TEST(Fused, OperationsEqualThePlainOnes) {
    torch::manual_seed(1);
    const torch::Tensor pitches = torch::rand({2, Grid().patches_per_phrase(), 2, 12});
    expect_fused_as_plain({pitches, torch::rand({2, 64, 2})},
                          [](const Tensors& in) { return Tensors{hold_pitches(in[0], in[1])}; });
    for (const bool rounds : {false, true}) {
        expect_fused_as_plain(
            {pitches, torch::rand({2, 64, 2, 3}), torch::rand({2, octaves, 2, 12})},
            [&](const Tensors& in) {
                const auto [rolls, chroma] = articulate(in[0], in[1], in[2], rounds);
                return Tensors{rolls, chroma};
            });
    }
    expect_fused_as_plain(
        {torch::randn({12, 5}) + 1, torch::randn(5), torch::randn(5)}, [](const Tensors& in) {
            torch::nn::BatchNorm1d norm(5);
            norm->to(in[0].scalar_type());
            norm->weight = in[1];
            norm->bias = in[2];
            const torch::Tensor result = normalise_and_rectify(in[0], norm, 0.2);
            return Tensors{result, result * norm->running_var + norm->running_mean};
        });
}

TEST(Patches, MultiplyAsADenseMatrixDoes) {
    torch::manual_seed(1);
    const torch::Tensor view = (torch::rand({3, 7, 2, 24}) - 0.9).relu();
    const torch::Tensor rows = view.view({21, 48});
    const torch::Tensor matrix = torch::randn({5, 48});
    const torch::Tensor bias = torch::randn(5);
    const torch::Tensor sums = torch::empty({21, 5});
    const Patches patches(view, /*is_sparse=*/true);
    patches.multiply(matrix, bias, sums);
    EXPECT_TRUE(sums.allclose(torch::linear(rows, matrix, bias), 1e-5, 1e-5));
    EXPECT_TRUE(patches.matrix_gradient(sums).allclose(sums.t().mm(rows), 1e-5, 1e-5));
}

TEST(Chroma, IsHowLongEachPitchClassSoundsInABeat) {
    const torch::Tensor chroma = two_notes().chroma;
    EXPECT_EQ(chroma[0][0][1][0].item<double>(), 5.0 / 4);
    EXPECT_EQ(chroma[0][0][1][4].item<double>(), 1.0 / 4);
    EXPECT_EQ(chroma.sum().item<double>(), 6.0 / 4);
}

} // namespace
} // namespace rostrum::generators::musegan
