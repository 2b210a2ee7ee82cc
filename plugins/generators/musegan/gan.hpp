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

/// The generator with its critics. Each view has one for all tracks or, when jamming, one for each
/// track that is written.
class Gan : public torch::nn::Module {
public:
    explicit Gan(const Shape& shape);

    [[nodiscard]] const Shape& shape() const { return shape_; }
    Generator& generator() { return generator_; }
    [[nodiscard]] std::vector<torch::Tensor> critic_parameters() const;

    /// New phrases from random latents, as many as the rolls `real` and of their type. A given
    /// track is taken from those.
    Music imitate(const torch::Tensor& real, bool rounds_pitches = false);
    /// The mean score of some phrases, in a weighted sum over the critics.
    [[nodiscard]] torch::Tensor score(const Music& phrases) const;
    /// Summed over the critics. No gradient goes to the phrases.
    [[nodiscard]] CriticLoss critic_loss(const Music& real, const Music& fake) const;

private:
    struct Judge {
        Critic critic;
        View view = View::rolls;
        double weight = 1;
        int written_track = 0; ///< When jamming
    };

    /// The judge's view of the tracks that it sees.
    [[nodiscard]] torch::Tensor seen_by(const Judge& judge, const Music& phrases) const;

    Shape shape_;
    Generator generator_;
    std::vector<Judge> judges_;
};

/// The two optimisers of the Wasserstein game with gradient penalty.
class Contest {
public:
    /// The network must be on its device, and outlive this.
    explicit Contest(Gan& gan);

    /// Some updates of the critics, each on a batch from `draw`, then one of the generator. Returns
    /// the critics' estimate of the Wasserstein distance, or NaN if an update was not finite.
    /// `progress` is the share of the training that is done.
    double play_round(const std::function<torch::Tensor()>& draw, double progress);
    std::vector<Optimiser*> optimisers() { return {&generator_, &critics_}; }

private:
    Gan* gan_;
    Optimiser generator_;
    Optimiser critics_;
};

} // namespace rostrum::generators::musegan
