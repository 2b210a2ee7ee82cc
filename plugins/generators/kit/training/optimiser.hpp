#pragma once

#include "kit/torch.hpp"

#include <vector>

namespace rostrum::generators {

struct AdamOptions {
    double rate = 1e-3;
    double beta1 = 0.9;
    double beta2 = 0.999;
    double weight_decay = 0; ///< Decoupled; spares vectors such as biases and norms
    double clip = 0;         ///< The largest global gradient norm; 0 for any
    double muon_momentum = 0.95;
};

/// Fused AdamW over some of a network's parameters. Make it after the network has moved to its
/// device.
class Optimiser {
public:
    /// Those of the parameters that are also in `hidden_matrices` go by Muon (Jordan et al., 2024)
    /// instead: their update is the orthogonalised momentum, as large as Adam's would be. It suits
    /// no embedding or output layer.
    Optimiser(std::vector<torch::Tensor> parameters, const AdamOptions& options,
              const std::vector<torch::Tensor>& hidden_matrices = {});

    /// One update down the gradient of `loss`, at `rate_scale` times the rate. Gradients of other
    /// parameters are not computed, and parameters that the loss does not reach stay as they are.
    /// Returns the loss; or NaN, having changed nothing, if the loss or its gradient is not finite.
    double minimise(const torch::Tensor& loss, double rate_scale = 1);

    /// Makes one update from gradients computed by hand, one a parameter. Returns whether they were
    /// finite.
    bool apply(std::vector<torch::Tensor> gradients, double rate_scale = 1);

    /// Everything a checkpoint must hold, not copied.
    [[nodiscard]] std::vector<torch::Tensor> state() const;

private:
    void step_adam(const std::vector<torch::Tensor>& gradients, double rate, double divisor,
                   bool decays);
    void step_muon(std::size_t index, const torch::Tensor& gradient, double rate);

    std::vector<torch::Tensor> parameters_;
    std::vector<torch::Tensor> means_;
    std::vector<torch::Tensor> squares_;
    std::vector<torch::Tensor> updates_;
    std::vector<bool> by_muon_;
    AdamOptions options_;
};

/// A rate scale that climbs over the first `warm_up` of the progress (0 to 1), then falls along a
/// cosine to `floor`.
double warm_cosine(double progress, double warm_up = 0.03, double floor = 0.02);

} // namespace rostrum::generators
