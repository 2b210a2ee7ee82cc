#pragma once

#include "kit/training/optimiser.hpp"
#include "kit/training/runtime.hpp"
#include "musegan/critic.hpp"
#include "musegan/generator.hpp"

#include <functional>

namespace rostrum::generators::musegan {

/// The generator with its critics. Each view has one for all tracks or, when jamming, one for each
/// track that is written.
class Gan : public torch::nn::Module {
public:
    explicit Gan(const GanConfig& config);

    Generator& generator() { return generator_; }
    [[nodiscard]] std::vector<torch::Tensor> critic_parameters() const;

    /// New phrases from random latents, as many as `real` has. A given track is taken from those.
    Music imitate(const Music& real, bool rounds_pitches);
    /// The gradient of the generator's loss, which is minus the critics' weighted mean scores, for
    /// each of its parameters.
    [[nodiscard]] std::vector<torch::Tensor> generator_gradients(const Music& fake) const;
    /// Sums the losses of the critics.
    [[nodiscard]] CriticLoss critic_loss(const Music& real, const Music& fake) const;

private:
    struct ViewCritic {
        Critic critic;
        View view = View::rolls;
        double weight = 1;
        int written_track = 0; ///< When jamming, it sees only this one of the written tracks.
    };

    /// Returns one critic's view of the tracks that it sees.
    [[nodiscard]] torch::Tensor seen_by(const ViewCritic& entry, const Music& phrases) const;

    GanConfig config_;
    Generator generator_;
    std::vector<ViewCritic> view_critics_;
};

/// Trains the generator and the critics in turn, by the Wasserstein loss with gradient penalty.
class GanTrainer {
public:
    /// The network must be on its device, and outlive this.
    GanTrainer(Gan& gan, const Recipe& recipe);

    /// Some updates of the critics, each on a batch from `draw`, then one of the generator. Returns
    /// the critics' estimate of the Wasserstein distance, or NaN if an update was not finite.
    /// `progress` is the share of the training that is done.
    double train_step(const std::function<Music()>& draw, double progress);
    std::vector<Optimiser*> optimisers() { return {&generator_, &critics_}; }

private:
    Gan* gan_;
    int critic_updates_;
    Optimiser generator_;
    Optimiser critics_;
};

} // namespace rostrum::generators::musegan
