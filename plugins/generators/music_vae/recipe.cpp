#include "music_vae/recipe.hpp"

namespace rostrum::generators {
namespace {

VaeRecipe paper_size(int bars, bool flat) {
    const bool is_short = bars == 2;
    return {.shape = {.latent = 512,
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

VaeRecipe small_size(int bars, bool flat) {
    return {.shape = {.latent = 16L * bars,
                      .encoder_hidden = 96,
                      .encoder_layers = 1,
                      .conductor_hidden = 64,
                      .conductor_layers = flat ? 0 : 1,
                      .decoder_hidden = 128,
                      .decoder_layers = 2},
            .dropout = 0.1,
            .free_bits = 16.0 * bars,
            .beta = 1,
            .batch = static_cast<std::size_t>(256 / bars),
            .steps = 2000,
            .adam = {.rate = 1e-2, .beta2 = 0.99, .weight_decay = 0.1, .clip = 100}};
}

} // namespace

VaeRecipe vae_recipe(const NeuralParams& params, int bars, bool flat) {
    VaeRecipe recipe = params.paper() ? paper_size(bars, flat) : small_size(bars, flat);
    VaeShape& shape = recipe.shape;
    shape.bars = bars;
    shape.shortcuts = !params.published();
    if (params.published()) std::tie(shape.lowest, shape.highest) = std::pair(21, 108);
    // The layers and the width are the decoder's. The other two LSTMs widen in proportion.
    shape.decoder_layers = params.layers.value_or(shape.decoder_layers);
    const std::int64_t width = params.width.value_or(shape.decoder_hidden);
    for (std::int64_t* other : {&shape.encoder_hidden, &shape.conductor_hidden})
        *other = ((*other * width / shape.decoder_hidden) + 15) / 16 * 16;
    shape.decoder_hidden = width;
    if (params.batch.value_or(0) > 0) recipe.batch = static_cast<std::size_t>(*params.batch);
    return recipe;
}

} // namespace rostrum::generators
