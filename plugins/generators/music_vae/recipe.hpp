#pragma once

#include "kit/training/optimiser.hpp"
#include "music_vae/shape.hpp"

#include <cstddef>
#include <cstdint>

namespace rostrum::generators {

/// The dimensions of a VAE and how it is trained.
struct VaeRecipe {
    VaeShape shape{};
    double dropout = 0;
    double free_bits = 0;
    double beta = 0;
    /// The published schedules: the rate decays, and beta climbs at this rate a step. Otherwise
    /// both follow the progress.
    bool published_schedule = false;
    double beta_rate = 0;
    std::size_t batch = 0;
    std::int64_t steps = 0;
    AdamOptions adam{};
};

/// The size's own, with the user's design, layers, width and batch. The shape's `steps_per_bar` is
/// left at 16.
VaeRecipe vae_recipe(const NeuralParams& params, int bars, bool flat);

} // namespace rostrum::generators
