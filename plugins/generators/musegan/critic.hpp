#pragma once

#include "kit/torch.hpp"
#include "musegan/config.hpp"

namespace rostrum::generators::musegan {

struct CriticLoss {
    torch::Tensor distance; ///< The mean score of real phrases less that of generated ones
    torch::Tensor penalty;  ///< The mean of (the gradient's norm - 1) squared
};

/// Scores rolls, or another view, of [phrases, patches, tracks, patch size], computing in their
/// type.
class CriticImpl : public torch::nn::Module {
public:
    /// `channels` is tracks times patch size.
    CriticImpl(std::vector<Layer> layers, std::int64_t channels);

    /// [phrases]
    torch::Tensor forward(const torch::Tensor& rolls) const;

    /// The penalty is taken at `real_share` * real + (1 - `real_share`) * fake, with one share for
    /// each phrase.
    CriticLoss loss(const torch::Tensor& real, const torch::Tensor& fake,
                    const torch::Tensor& real_share) const;

private:
    struct Weights {
        torch::Tensor matrix;
        torch::Tensor bias;
    };
    using Stack = std::vector<Weights>;

    Stack cast(torch::ScalarType type) const;
    /// Every layer's output, from the first layer's sums, which it overwrites. The last holds the
    /// scores.
    std::vector<torch::Tensor> activate(const torch::Tensor& sums, const Stack& stack) const;
    torch::Tensor gradient_norms(const std::vector<torch::Tensor>& outputs,
                                 const Stack& stack) const;

    std::vector<Layer> layers_;
    Stack stack_;
};
TORCH_MODULE(Critic);

} // namespace rostrum::generators::musegan
