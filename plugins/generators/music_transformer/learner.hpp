#pragma once

#include "kit/training/optimiser.hpp"
#include "kit/training/training.hpp"
#include "music_transformer/aten/network.hpp"
#include "music_transformer/cpu/pass.hpp"
#include "music_transformer/recipe.hpp"

#include <span>
#include <vector>

namespace rostrum::generators::transformer {

/// A network's losses and gradients: from the CPU kernels, an example to a thread, where they are
/// faster than ATen.
class Scorer {
public:
    explicit Scorer(const Network& network);

    /// Returns the loss in nats a token, without dropout.
    double nll(std::span<const Example> examples);

    struct LossGradients {
        double nll = 0;
        /// They follow the order of the network's `parameters()`, and last until the next call.
        std::vector<torch::Tensor> gradients;
    };
    LossGradients gradients(std::span<const Example> examples, const Dropout& dropout,
                            std::uint64_t seed);

private:
    struct Worker {
        Pass pass;
        std::vector<torch::Tensor> gradients;
        double loss = 0;
    };

    /// Shares the examples out the same way every time, and returns the workers that got some.
    std::span<Worker> on_workers(std::span<const Example> examples,
                                 const std::function<void(Worker&, std::size_t)>& work);

    const Network* network_;
    std::vector<torch::Tensor> parameters_;
    std::vector<Worker> workers_;
};

/// Updates a network as its recipe says.
class Learner {
public:
    Learner(const Network& network, const Recipe& recipe);

    /// Returns the batch's loss; NaN if it or its gradient is not finite.
    double update(std::span<const Example> batch, const Step& step);
    Optimiser& optimiser() { return optimiser_; }

private:
    const Recipe* recipe_;
    Scorer scorer_;
    Optimiser optimiser_;
};

/// Excerpts that together have about the recipe's number of tokens. Nothing is padded.
std::vector<Example> draw_batch(const Dataset& dataset, const Recipe& recipe, std::uint64_t seed);

/// Cuts the sequences into examples that hold each token once.
std::vector<Example> held_out_examples(std::span<const Sequence> sequences, const Recipe& recipe);

/// Trains on the shared loop, and returns the figures.
Value train_transformer(const TrainJob& job, const NeuralParams& params, const Recipe& recipe,
                        const Dataset& dataset, Network& network);

} // namespace rostrum::generators::transformer
