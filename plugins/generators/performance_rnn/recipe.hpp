#pragma once

#include "kit/layers/token_lstm.hpp"

namespace rostrum::generators {

inline TokenRecipe performance_rnn_recipe(const NeuralParams& params) {
    if (params.paper()) {
        return {.hidden = 512,
                .layers = 3,
                .batch = 64,
                .length = 512,
                .steps = 50'000,
                .adam = {.rate = 1e-3, .clip = 3},
                .published = true};
    }
    return {.hidden = 256,
            .layers = 2,
            .batch = 36,
            .length = 192,
            .steps = 3000,
            .adam = {.rate = 8e-3, .beta2 = 0.99, .weight_decay = 0.03, .clip = 1}};
}

} // namespace rostrum::generators
