#pragma once

#include "common/neural/optimiser.hpp"
#include "common/neural/runtime.hpp"
#include "musegan/critic.hpp"
#include "musegan/generator.hpp"

#include <functional>

namespace rostrum::generators::musegan {

/// The type of rolls and activations. Weights are always fp32.
inline torch::ScalarType working_type(const Runtime& runtime) {
    return runtime.mixed_precision() ? torch::kBFloat16 : torch::kFloat;
}

/// The generator with its critics: one for all tracks or, when jamming, one for each track that is
/// written.
class Gan : public torch::nn::Module {
public:
    explicit Gan(const Shape& shape);

    [[nodiscard]] const Shape& shape() const { return shape_; }
    Generator& generator() { return generator_; }
    [[nodiscard]] std::vector<torch::Tensor> critic_parameters() const;

    /// New rolls from random latents, as many as `real` and of its type. A given track is taken
    /// from it.
    torch::Tensor imitate(const torch::Tensor& real);
    /// The mean score of some rolls, summed over the critics.
    [[nodiscard]] torch::Tensor score(const torch::Tensor& rolls) const;
    /// Summed over the critics.
    [[nodiscard]] CriticLoss critic_loss(const torch::Tensor& real,
                                         const torch::Tensor& fake) const;

private:
    /// The tracks that one critic sees.
    [[nodiscard]] torch::Tensor view_of(const torch::Tensor& rolls, std::size_t critic) const;

    Shape shape_;
    Generator generator_;
    std::vector<Critic> critics_;
};

/// The two optimisers of the Wasserstein game with gradient penalty.
class Contest {
public:
    /// The network must be on its device, and outlive this.
    explicit Contest(Gan& gan);

    /// Some updates of the critics, each on a batch from `draw`, then one of the generator. Returns
    /// the critics' estimate of the Wasserstein distance, or NaN if an update was not finite.
    double play_round(const std::function<torch::Tensor()>& draw, double rate_scale);
    std::vector<Optimiser*> optimisers() { return {&generator_, &critics_}; }

private:
    Gan* gan_;
    Optimiser generator_;
    Optimiser critics_;
};

} // namespace rostrum::generators::musegan
