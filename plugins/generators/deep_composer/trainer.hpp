#pragma once

#include "deep_composer/hash_composer.hpp"
#include "deep_composer/network.hpp"
#include "kit/training/training.hpp"

namespace rostrum::generators::composer {

/// What one network learns from: its observed pairs, and the segments that must not follow them.
struct TrainingPairs {
    std::vector<Pair> pairs;
    std::vector<SegmentId> outsiders;
};

/// The losses of a step's batch. The database and the networks must outlive it.
class Trainer {
public:
    Trainer(const HashComposer& settings, const Database& database, HashNetworks& networks);

    [[nodiscard]] torch::Tensor prediction_loss(const TrainingPairs& data, const Step& step) const;
    [[nodiscard]] torch::Tensor hash_loss(int network, const TrainingPairs& data,
                                          const Step& step) const;

private:
    /// The features of some observed pairs. Any outsiders come after their second segments.
    [[nodiscard]] std::pair<torch::Tensor, torch::Tensor> draw(const TrainingPairs& data,
                                                               const Step& step) const;

    Learning learning_;
    std::size_t batch_;
    const Database* database_;
    HashNetworks* networks_;
};

/// Trains one network to predict and then to hash; where there are sections, it then tunes a copy
/// to each. `valid` holds batches of held-out tunes. Returns the training loop's figures, with
/// `successor_auc` if there are such tunes. Fine-tuning starts at the hashing.
Value train_networks(const TrainJob& job, const HashComposer& settings, const Database& train,
                     std::span<const Database> valid, HashNetworks& networks);

} // namespace rostrum::generators::composer
