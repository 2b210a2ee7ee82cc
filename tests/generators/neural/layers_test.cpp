#include "generators/rig/network_checks.hpp"
#include "kit/layers/layers.hpp"

#include <gtest/gtest.h>

namespace rostrum::generators {
namespace {

using test::relative_error;

/// The output, then the gradient of a fixed random weighting of it with respect to each leaf.
std::vector<torch::Tensor> output_and_gradients(bool kernels,
                                                const std::vector<torch::Tensor>& leaves,
                                                const std::function<torch::Tensor()>& forward) {
    const ForcedKernels forced(kernels);
    const torch::Tensor output = forward();
    torch::manual_seed(7);
    auto results = torch::autograd::grad({(output * torch::randn_like(output)).sum()}, leaves);
    results.insert(results.begin(), output);
    return results;
}

void expect_kernels_match_aten(const std::vector<torch::Tensor>& leaves,
                               const std::function<torch::Tensor()>& forward) {
    const auto exact = output_and_gradients(false, leaves, forward);
    test::with_each_instruction_set([&] {
        const auto found = output_and_gradients(true, leaves, forward);
        for (std::size_t i = 0; i < exact.size(); ++i)
            EXPECT_LT(relative_error(found[i], exact[i]), 0.002) << "result " << i;
        EXPECT_FALSE(found[0].equal(exact[0])) << "one path ran twice";
    });
}

TEST(Dense, MatchesAtenAtAwkwardSizes) {
    const Runtime runtime("cpu", 2, 1);
    for (const auto [rows, inputs, outputs] :
         {std::array{1, 2, 2}, {13, 71, 37}, {601, 130, 388}}) {
        const torch::nn::Linear layer(inputs, outputs);
        const torch::Tensor x = torch::randn({rows, inputs}).requires_grad_();
        expect_kernels_match_aten({x, layer->weight, layer->bias}, [&] { return dense(x, layer); });
    }
}

TEST(Dense, NeedsNoBiasAndProductTakesViews) {
    const Runtime runtime("cpu", 2, 1);
    const torch::Tensor x = torch::randn({200, 9}).requires_grad_();
    expect_kernels_match_aten({x}, [&] { return dense(x, x, {}); });
    const torch::Tensor some = x.slice(1, 0, 9, 2);
    EXPECT_LT(relative_error(product(x.t(), some), x.t().mm(some)), 0.001);
    EXPECT_LT(relative_error(product(some, some.t()), some.mm(some.t())), 0.001);
}

TEST(Drop, ZeroesItsShareAndGoesBackThroughTheSameMask) {
    const Runtime runtime("cpu", 2, 1);
    const torch::Tensor x = torch::ones({100'003}).requires_grad_();
    const torch::Tensor y = drop(x, 0.25);
    EXPECT_NEAR(y.eq(0).sum().item<double>(), 25'000, 500);
    EXPECT_NEAR(y.mean().item<double>(), 1, 0.01);
    EXPECT_TRUE(torch::autograd::grad({y.sum()}, {x})[0].equal(y));
    EXPECT_FALSE(drop(x, 0.25).equal(y));
}

TEST(Lstm, KernelMatchesAtenOnRaggedSequencesWithEveryInput) {
    for (const int threads : {1, 2}) {
        const Runtime runtime("cpu", threads, 1);
        Lstm lstm(LstmShape{.symbols = 9,
                            .features = 6,
                            .context = 4,
                            .hidden = 48,
                            .layers = 2,
                            .bidirectional = true});
        const LstmInput input{
            .lengths = {5, 150, 1, 37, 150, 2, 55},
            .symbols = torch::stack({torch::randint(-1, 5, {400}), torch::randint(5, 9, {400})}, 1),
            .features = torch::randn({400, 6}).requires_grad_(),
            .context = torch::randn({7, 4}).requires_grad_(),
            .state = torch::randn({7, 384}).requires_grad_()};
        std::vector<torch::Tensor> leaves = lstm->parameters();
        leaves.insert(leaves.end(), {input.features, input.context, input.state});
        expect_kernels_match_aten(leaves, [&] { return lstm(input); });
    }
}

TEST(Lstm, KernelMatchesAtenFromRest) {
    const Runtime runtime("cpu", 1, 1);
    // The first step of many sequences is multiplied alone, and that of few with the later steps.
    for (const std::int64_t sequences : {5, 200}) {
        Lstm lstm(LstmShape{.features = 7, .hidden = 32, .layers = 2});
        const LstmInput input{.lengths = std::vector<std::int64_t>(sequences, 3),
                              .features = torch::randn({3 * sequences, 7}).requires_grad_()};
        std::vector<torch::Tensor> leaves{input.features};
        for (const LstmWeights& layer : lstm->weights())
            leaves.insert(leaves.end(), {layer.features, layer.recurrent, layer.bias});
        expect_kernels_match_aten(leaves, [&] { return lstm(input); });
    }
}

TEST(Lstm, RunsFromItsStateAlone) {
    const Runtime runtime("cpu", 1, 1);
    Lstm lstm(LstmShape{.hidden = 16});
    const LstmInput input{.lengths = {3, 3}, .state = torch::randn({2, 32}).requires_grad_()};
    expect_kernels_match_aten({input.state}, [&] { return lstm(input); });
}

TEST(Lstm, EqualsTorchsOwnModule) {
    const Runtime runtime("cpu", 1, 1);
    const ForcedKernels plain(false);
    const torch::NoGradGuard no_gradients;
    Lstm lstm(LstmShape{.features = 6, .hidden = 16, .bidirectional = true});
    torch::nn::LSTM reference(torch::nn::LSTMOptions(6, 16).bidirectional(true));
    const auto theirs = reference->parameters();
    for (std::size_t first = 0; const LstmWeights& ours : lstm->weights()) {
        ours.features.copy_(theirs[first]);
        ours.recurrent.copy_(theirs[first + 1]);
        ours.bias.copy_(theirs[first + 2] + theirs[first + 3]);
        first += 4;
    }
    const torch::Tensor features = torch::randn({12, 6});
    const torch::Tensor output = lstm(LstmInput{.lengths = {7, 5}, .features = features});
    const torch::Tensor expected = std::get<0>(reference(features.slice(0, 7).unsqueeze(1)));
    EXPECT_LT(relative_error(output.slice(0, 7), expected.squeeze(1)), 1e-5);
}

TEST(Lstm, SummarisesEachStretchByItsLastStepInEachDirection) {
    const Runtime runtime("cpu", 1, 1);
    Lstm reader(LstmShape{.symbols = 6, .hidden = 16, .bidirectional = true});
    Pass pass({.lengths = {4, 2}, .inputs = {.symbols = {0, 1, 2, 3, 4, 5}, .echoes = {}}});
    const torch::Tensor rows = pass.lstm(*reader).view({3, 2, 2, 16});
    EXPECT_TRUE(pass.summarise(*reader, 2)
                    .equal(torch::cat(
                        {rows.select(1, 1).select(1, 0), rows.select(1, 0).select(1, 1)}, 1)));
}

} // namespace
} // namespace rostrum::generators
