#pragma once

#include "deep_composer/hash_composer.hpp"
#include "deep_composer/network.hpp"

namespace rostrum::generators::composer {

/// Trains one network to predict and then to hash; where there are sections, it then tunes a copy
/// to each. `valid` holds batches of held-out tunes. Returns the training loop's figures, with
/// `successor_auc` if there are such tunes.
Value train_networks(const TrainJob& job, const NeuralParams& budget, const Learning& learning,
                     const Database& train, std::span<const Database> valid,
                     HashNetworks& networks);

} // namespace rostrum::generators::composer
