#pragma once

#include "kit/params.hpp"
#include "kit/training/optimiser.hpp"
#include "kit/training/runtime.hpp"
#include "kit/training/time_limit.hpp"

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace rostrum::generators {

/// One training step. Take all randomness from here or from LibTorch, which the loop seeds anew at
/// each step, and keep no state between steps outside the network and optimisers: a resumed run
/// then equals an unbroken one.
struct Step {
    std::int64_t index = 0;       ///< Within the phase, from 0
    double progress = 0;          ///< Share of the phase's steps or time, whichever is further on
    std::uint64_t seed = 0;       ///< This step's own
    std::uint64_t phase_seed = 0; ///< The same for all steps of a phase

    /// This step's `count` examples out of `population`, which are visited in a new order each
    /// epoch.
    [[nodiscard]] std::vector<std::size_t> batch(std::size_t count, std::size_t population) const;
};

/// A stretch of training with one objective. It ends with its best weights, where the next phase
/// starts.
struct Phase {
    std::string name = "train";
    /// The default length. A user's `steps` and `minutes` are shared among the phases in proportion
    /// to it.
    std::int64_t steps = 1000;
    /// Checkpoints hold their state. `update` calls them, in any order and as often as it likes.
    std::vector<Optimiser*> optimisers{};
    /// Does one step, with the network in training mode, and returns its loss. One that is not
    /// finite ends training with a warning and the best weights so far.
    std::function<double(const Step&)> update{};
    /// Returns the held-out loss over the batches that it is given, the same ones throughout a
    /// phase. It runs in evaluation mode, without gradients and with a fixed seed. Leave it empty
    /// if there are no held-out data: the latest weights then count as the best.
    std::function<double(const ForEachBatch&)> validate{};
    int validations = 20; ///< Spread evenly over the phase
    /// Validations without a new best before stopping early. 0 never stops, and suits a loss that
    /// may grow, as a GAN's; with any other value, a loss five times the first counts as diverged.
    int patience = 5;
    /// If it is positive, a moving average of the weights with this decay is validated and kept.
    double averaging = 0;
};

/// The negative log-likelihood of some held-out tokens.
struct NllSum {
    double nats = 0;
    std::size_t tokens = 0;

    void operator+=(const NllSum& more) {
        nats += more.nats;
        tokens += more.tokens;
    }
    [[nodiscard]] double mean() const { return nats / static_cast<double>(tokens); }
    [[nodiscard]] Value figures() const {
        return Value::object({{"valid_nll", mean()}, {"valid_tokens", tokens}});
    }
};

/// A pass over some data with the trained network, such as the one that scores all held-out pieces.
struct FinalPass {
    std::string name = "the held-out figures";
    /// Its size in batches like those of `Phase::validate`, by which time is kept back for it.
    std::size_t batches = 0;
    /// Returns figures. It runs as `Phase::validate` does, and may change the network's buffers.
    std::function<Value(const ForEachBatch&)> run{};
};

/// The one training loop. It starts from the weights of the job's base, if it has one. It keeps
/// steps, validation and final passes within the budget, reports progress, heeds cancellation,
/// writes checkpoints and resumes from them. It ends with the best weights in `network` (in
/// evaluation mode) and in the model's folder. It returns the final passes' figures with `steps`,
/// `parameters`, `design`, `curve` and, if so, `diverged`.
Value train_network(const TrainJob& job, const NeuralParams& params, torch::nn::Module& network,
                    const std::vector<Phase>& phases,
                    const std::vector<FinalPass>& final_passes = {});

} // namespace rostrum::generators
