#pragma once

#include "kit/layers/token_lstm.hpp"

namespace rostrum::generators {

inline TokenRecipe basic_rnn_recipe(const NeuralParams& params) {
    if (params.paper()) {
        return {.hidden = 128,
                .layers = 2,
                .dropout = 0.5,
                .batch = 128,
                .length = 512,
                .steps = 20'000,
                .adam = {.rate = 1e-3, .clip = 5},
                .published = true};
    }
    return {.hidden = 128,
            .layers = 2,
            .dropout = 0.3,
            .batch = 18,
            .length = 256,
            .steps = 1500,
            .adam = {.rate = 1e-2, .beta2 = 0.99, .weight_decay = 0.2, .clip = 1}};
}

} // namespace rostrum::generators
