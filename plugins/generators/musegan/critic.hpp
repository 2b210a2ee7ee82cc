#pragma once

#include "kit/torch.hpp"
#include "musegan/config.hpp"

namespace rostrum::generators::musegan {

inline constexpr double penalty_weight = 10;

/// The loss is `penalty_weight` times the penalty, less the distance.
struct CriticLoss {
    torch::Tensor distance; ///< The mean score of real phrases less that of generated ones
    torch::Tensor penalty;  ///< The mean of (the gradient's norm - 1) squared
    std::vector<torch::Tensor> gradients; ///< The loss's, for each parameter
};

/// Scores rolls, or another view, of [phrases, patches, tracks, patch size].
///
/// A critic is piecewise linear, so its gradient is the transposed layers applied in turn, with
/// each unit's slope as a constant. Written out like this, the penalty needs no second derivatives,
/// and real, generated and mixed phrases share every product. Nothing here goes through autograd.
class CriticImpl : public torch::nn::Module {
public:
    /// `channels` is tracks times patch size. It `is_sparse` if nearly all its inputs are 0.
    CriticImpl(std::vector<Layer> layers, std::int64_t channels, bool is_sparse);

    /// [phrases]
    [[nodiscard]] torch::Tensor forward(const torch::Tensor& view) const;
    /// The gradient of `weight` times the mean score, in the view's shape.
    [[nodiscard]] torch::Tensor view_gradient(const torch::Tensor& view, double weight) const;
    /// The penalty is taken at `real_share` * real + (1 - `real_share`) * fake, with one share for
    /// each phrase.
    [[nodiscard]] CriticLoss loss(const torch::Tensor& real, const torch::Tensor& fake,
                                  const torch::Tensor& real_share) const;

private:
    using Tensors = std::vector<torch::Tensor>;

    [[nodiscard]] torch::Tensor first_sums(const torch::Tensor& view) const;
    /// Every layer's output, from the first layer's sums, which it overwrites. The last holds the
    /// scores.
    [[nodiscard]] Tensors activate(const torch::Tensor& sums) const;
    /// The gradient of every layer's sums, from that of the scores.
    [[nodiscard]] Tensors descend(const Tensors& outputs, const torch::Tensor& d_scores) const;

    std::vector<Layer> layers_;
    Tensors matrices_;
    Tensors biases_;
    bool is_sparse_;
};
TORCH_MODULE(Critic);

} // namespace rostrum::generators::musegan
