#pragma once

#include "kit/tokens/melody.hpp"
#include "music_vae/network.hpp"

#include <cstddef>
#include <cstdint>

namespace rostrum::generators {

/// The size of a VAE and how it is trained.
struct VaeRecipe {
    MelodyEncoding encoding{};
    VaeShape shape{};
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

/// The shape's `steps_per_bar` is left at 16.
VaeRecipe vae_recipe(bool paper, int bars, bool flat);

} // namespace rostrum::generators
