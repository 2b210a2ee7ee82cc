#pragma once

#include "deep_composer/hash_composer.hpp"
#include "deep_composer/network.hpp"

namespace rostrum::generators::composer {

/// Trains one network to predict and then to hash; where there are sections, it then tunes a copy
/// to each. Returns the figures of the training loop.
Value train_networks(const TrainJob& job, const NeuralParams& budget, const Learning& learning,
                     const Database& train, const Database& valid, HashNetworks& networks);

} // namespace rostrum::generators::composer
