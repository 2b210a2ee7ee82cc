#pragma once

#include "generators/rig/instruction_sets.hpp"
#include "kit/networks/network.hpp"
#include "kit/training/runtime.hpp"

#include <rostrum/random.hpp>

#include <array>

/// Checks that any `Network` must pass.
namespace rostrum::test {

using generators::Example;
using generators::ForcedKernels;
using generators::InputShape;
using generators::Network;

inline double relative_error(const torch::Tensor& found, const torch::Tensor& exact) {
    return ((found - exact).norm() / exact.norm()).item<double>();
}

inline Example random_example(const InputShape& shape, std::size_t length, std::uint64_t seed) {
    Random random(seed);
    const auto below_or_none = [&](std::size_t count) {
        return static_cast<generators::Token>(random.below(count + 1)) - 1;
    };
    Example example;
    for (std::size_t position = 0; position < length; ++position) {
        for (std::size_t cue = 0; cue < shape.cues; ++cue)
            example.inputs.symbols.push_back(below_or_none(shape.symbols));
        example.inputs.echoes.push_back(below_or_none(shape.vocabulary));
        example.targets.push_back(static_cast<generators::Token>(random.below(shape.vocabulary)));
    }
    return example;
}

inline torch::Tensor logits_of(const Network& network, const Example& example) {
    const torch::NoGradGuard no_gradients;
    generators::TokenBatch batch;
    batch.add(example);
    generators::Pass pass(batch);
    return network.forward(pass);
}

/// Enough for two threads, and for two passes on one.
inline std::array<Example, 4> ragged_batch(const InputShape& shape) {
    std::array batch{random_example(shape, 301, 1), random_example(shape, 1, 2),
                     random_example(shape, 128, 3), random_example(shape, 100, 4)};
    batch[2].first_position = 40;
    return batch;
}

inline void expect_gradients_near(const Network& network, const Network::Gradients& found,
                                  const Network::Gradients& exact, double tolerance) {
    EXPECT_NEAR(found.nll, exact.nll, tolerance / 10);
    EXPECT_NE(found.nll, exact.nll) << "one path ran twice";
    for (std::size_t i = 0; const std::string& name : network.named_parameters().keys()) {
        EXPECT_LT(relative_error(found.of_parameters[i], exact.of_parameters[i]), tolerance)
            << name;
        ++i;
    }
}

inline void expect_gradients_of_aten(Network& network, const InputShape& shape, double tolerance) {
    const auto batch = ragged_batch(shape);
    const auto gradients = [&](bool kernels, int threads) {
        const ForcedKernels forced(kernels);
        const generators::Runtime runtime("cpu", threads, 1);
        return network.gradients(batch, 0);
    };
    const Network::Gradients exact = gradients(false, 1);
    expect_gradients_near(network, gradients(true, 2), exact, tolerance);
    with_each_instruction_set(
        [&] { expect_gradients_near(network, gradients(true, 1), exact, tolerance); });
}

/// Runs the operations of a GPU, and their bf16 products, on the CPU.
inline void expect_autocast_is_close(Network& network, const InputShape& shape) {
    const ForcedKernels plain(false);
    const auto batch = ragged_batch(shape);
    const Network::Gradients exact = network.gradients(batch, 0);
    const generators::Autocast mixed(torch::kCPU, torch::kCPU);
    const Network::Gradients found = network.gradients(batch, 0);
    expect_gradients_near(network, found, exact, 0.08);
    for (const torch::Tensor& gradient : found.of_parameters)
        EXPECT_EQ(gradient.scalar_type(), torch::kFloat);
}

/// For a network with dropout, whose masks ATen cannot draw again.
inline void expect_gradients_predict_loss(Network& network, const InputShape& shape) {
    const std::array batch{random_example(shape, 150, 1)};
    const Network::Gradients middle = network.gradients(batch, 7);
    EXPECT_EQ(middle.nll, network.gradients(batch, 7).nll);
    EXPECT_NE(middle.nll, network.gradients(batch, 8).nll);
    for (std::size_t i = 0; const auto& parameter : network.named_parameters()) {
        const torch::Tensor& gradient = middle.of_parameters[i++];
        if (parameter.value().dim() == 1) continue;
        constexpr double change = 0.001;
        const torch::Tensor move = gradient * change / gradient.square().sum();
        parameter.value().detach().add_(move);
        const double above = network.gradients(batch, 7).nll;
        parameter.value().detach().sub_(move, 2);
        EXPECT_NEAR((above - network.gradients(batch, 7).nll) / (2 * change), 1, 0.05)
            << parameter.key();
        parameter.value().detach().add_(move);
    }
}

inline void expect_steps_equal_whole_pass(const Network& network, const InputShape& shape) {
    constexpr std::size_t length = 270;
    const std::array examples{random_example(shape, length, 1), random_example(shape, length, 2)};
    const ForcedKernels plain(false);
    const torch::Tensor whole =
        torch::stack({logits_of(network, examples[0]), logits_of(network, examples[1])});
    const torch::Tensor targets = torch::cat({torch::tensor(examples[0].targets, torch::kLong),
                                              torch::tensor(examples[1].targets, torch::kLong)});
    const auto nll = torch::cross_entropy_loss(whole.flatten(0, 1), targets).item<double>();

    const auto check = [&](double tolerance) {
        const auto frozen = network.freeze();
        EXPECT_NEAR(frozen->nll(examples) / (2 * length), nll, tolerance / 10);
        const auto cached = frozen->start(2, length);
        std::vector<std::size_t> rows{0, 1};
        std::vector<float> found;
        for (std::size_t position = 0; position < length; ++position) {
            if (position == 100) cached->keep(rows = {1, 0, 1});
            generators::Inputs inputs;
            for (const std::size_t row : rows) {
                const auto cues = std::span(examples.at(row).inputs.symbols)
                                      .subspan(position * shape.cues, shape.cues);
                inputs.symbols.insert(inputs.symbols.end(), cues.begin(), cues.end());
                inputs.echoes.push_back(examples.at(row).inputs.echoes[position]);
            }
            const std::span logits = cached->step(inputs);
            found.insert(found.end(), logits.begin(), logits.end());
        }
        const torch::Tensor by_position = whole.transpose(0, 1);
        const torch::Tensor exact = torch::cat(
            {by_position.slice(0, 0, 100).flatten(),
             by_position.slice(0, 100).index_select(1, torch::tensor({1, 0, 1})).flatten()});
        EXPECT_LT(((torch::tensor(found) - exact).abs().max() / exact.abs().max()).item<double>(),
                  tolerance);
    };
    check(1e-4);
    const ForcedKernels kernels(true);
    with_each_instruction_set([&] { check(0.003); });
}

} // namespace rostrum::test
