#pragma once

#include "kit/sampling/sampler.hpp"
#include "kit/tokens/example.hpp"
#include "kit/torch.hpp"

#include <memory>
#include <span>
#include <vector>

namespace rostrum::generators {

/// A network whose weights are fixed and laid out for speed. Many threads may use one at once.
class FrozenNetwork {
public:
    virtual ~FrozenNetwork() = default;

    /// The targets' negative log-likelihood in nats, summed. It runs on the calling thread.
    [[nodiscard]] virtual double nll(std::span<const Example> examples) const = 0;
    /// Starts `rows` sequences of at most `length` positions. This network must outlive them.
    [[nodiscard]] virtual std::unique_ptr<CachedNetwork> start(std::size_t rows,
                                                               std::size_t length) const = 0;
    /// Sets the rows and threads at which it samples fastest.
    virtual void suit(Batching& batching) const = 0;
};

/// A network that predicts each token of a sequence from the inputs up to its position.
class SequenceNetwork : public torch::nn::Module {
public:
    struct Gradients {
        double nll = 0; ///< In nats a token
        /// They follow the order of `parameters()`, and last until the next call.
        std::vector<torch::Tensor> of_parameters;
    };

    /// One training pass, on LibTorch's threads. Dropout follows from the seed.
    virtual Gradients gradients(std::span<const Example> batch, std::uint64_t seed) = 0;
    /// This network must outlive the result, and its weights must not change meanwhile.
    [[nodiscard]] virtual std::unique_ptr<FrozenNetwork> freeze() const = 0;

    /// The weights that suit Muon.
    [[nodiscard]] virtual std::vector<torch::Tensor> hidden_matrices() const = 0;
    /// An untrained network is shown one batch, from which it may set its first predictions.
    virtual void start_from(std::span<const Example> /*batch*/) {}
};

} // namespace rostrum::generators
