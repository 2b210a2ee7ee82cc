#pragma once

#include "kit/cues/cursor.hpp"
#include "kit/networks/sequence_network.hpp"
#include "kit/tokenisers/dataset.hpp"
#include "kit/training/training.hpp"

namespace rostrum::generators {

/// How a network of sequences is trained. The defaults suit a small one.
struct Recipe {
    std::int64_t steps = 3000;
    /// A step takes excerpts of at most `length` tokens, until it has `batch` of them or about
    /// `batch_tokens` tokens.
    std::size_t length = 512;
    std::size_t batch = SIZE_MAX;
    std::size_t batch_tokens = 2048;

    AdamOptions adam{.rate = 6e-3, .beta2 = 0.98, .weight_decay = 0.1, .clip = 1};
    bool muon = true; ///< For the hidden matrices
    std::function<double(const Step&)> rate_scale = [](const Step& step) {
        return warm_cosine(step.progress);
    };
    double averaging = 0.995; ///< See `Phase::averaging`
    /// This share of the examples has no cue but the latest token.
    double share_without_cues = 0;

    /// A piece is scored in consecutive windows of this length, across which the cues carry on.
    std::size_t window = 4096;
};

/// Plain Adam at a constant rate, as the older papers have it.
inline Recipe published_recipe(std::int64_t steps, std::size_t length, std::size_t batch,
                               const AdamOptions& adam) {
    return {.steps = steps,
            .length = length,
            .batch = batch,
            .batch_tokens = SIZE_MAX,
            .adam = adam,
            .muon = false,
            .rate_scale = [](const Step&) { return 1.0; },
            .averaging = 0};
}

/// A network with all that turns music into its inputs and back.
struct SequenceModel {
    std::shared_ptr<const Tokeniser> tokeniser;
    Cues cues;
    std::shared_ptr<SequenceNetwork> network;
    Recipe recipe;

    /// Nothing in a batch is padded.
    [[nodiscard]] std::vector<Example> draw_batch(const Dataset& dataset, std::uint64_t seed) const;
    /// Trains on the shared loop, and returns the figures.
    [[nodiscard]] Value train(const TrainJob& job, const NeuralParams& params,
                              const Dataset& dataset) const;

    /// `frozen` is this model's network. It runs on the calling thread.
    [[nodiscard]] NllSum nll(const FrozenNetwork& frozen,
                             std::span<const Sequence> sequences) const;

    /// The tokens of each of the task's requests.
    [[nodiscard]] std::vector<Tokens> write(const SamplingTask& task, const Sampling& sampling,
                                            Batching batching) const;
};

} // namespace rostrum::generators
