#include "music_vae/recipe.hpp"

namespace rostrum::generators {
namespace {

VaeRecipe published(int bars, bool flat) {
    const bool is_short = bars == 2;
    return {.encoding = {.lowest = 21, .highest = 108},
            .shape = {.latent = 512,
                      .encoder_hidden = 2048,
                      .encoder_layers = is_short ? 1 : 2,
                      .conductor_hidden = 1024,
                      .conductor_layers = flat ? 0 : 2,
                      .decoder_hidden = flat ? 2048 : 1024,
                      .decoder_layers = flat ? 3 : 2},
            .free_bits = is_short ? 48.0 : 256.0,
            .beta = 0.2,
            .published_schedule = true,
            .beta_rate = is_short ? 0.99999 : 0,
            .batch = 512,
            .steps = is_short ? 50'000 : 100'000,
            .adam = {.rate = 1e-3, .clip = 1}};
}

VaeRecipe small(int bars, bool flat) {
    return {.shape = {.latent = 16L * bars,
                      .encoder_hidden = 96,
                      .encoder_layers = 1,
                      .conductor_hidden = 64,
                      .conductor_layers = flat ? 0 : 1,
                      .decoder_hidden = 128,
                      .decoder_layers = 2,
                      .shortcuts = true,
                      .dropout = 0.1},
            .free_bits = 16.0 * bars,
            .beta = 1,
            .batch = static_cast<std::size_t>(256 / bars),
            .steps = 2000,
            .adam = {.rate = 1e-2, .beta2 = 0.99, .weight_decay = 0.1, .clip = 100}};
}

} // namespace

VaeRecipe vae_recipe(bool paper, int bars, bool flat) {
    VaeRecipe recipe = paper ? published(bars, flat) : small(bars, flat);
    recipe.shape.vocabulary = recipe.encoding.vocabulary();
    recipe.shape.bars = bars;
    return recipe;
}

} // namespace rostrum::generators
