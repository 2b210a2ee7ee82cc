#pragma once

#include "kit/generator/sequence_model.hpp"
#include "kit/tokenisers/tokenisation.hpp"
#include "music_transformer/architecture.hpp"

#include <cmath>

/// The Transformer's two sizes: dimensions, dropout and training, for each encoding.
namespace rostrum::generators::transformer {

struct Size {
    TransformerShape dimensions;
    Dropout dropout;
    Recipe recipe;
};

inline Size small_size(const Tokenisation& tokens) {
    Size size{.dimensions = {.layers = 3,
                             .heads = 4,
                             .width = 128,
                             .key_width = 128,
                             .feed_forward = 256,
                             .block = 64},
              .dropout = {},
              .recipe = {.steps = tokens.encoding == "melody" ? 3000 : 6000}};
    // Corpora of scores are small enough to be learnt by heart; those of performances are not.
    if (tokens.encoding != "performance") {
        size.recipe.adam.weight_decay = 0.5;
        size.dropout = {.cues = 0.15F, .residual = 0.1F, .attention = 0.1F};
    }
    if (tokens.encoding == "tune") {
        // Its repeats are not among its tokens, so a corpus is smaller still.
        size.recipe.steps = 2000;
        size.recipe.adam.weight_decay = 1.5;
        size.dropout = {.cues = 0.25F, .residual = 0.15F, .attention = 0.1F, .feed_forward = 0.1F};
    }
    if (tokens.encoding == "arrangement") {
        // Its cues carry most of the past, so more and shorter excerpts teach more.
        size.recipe.length = 256;
        size.recipe.adam.weight_decay = 0.25;
        size.dropout = {.cues = 0.08F, .residual = 0.04F};
    }
    return size;
}

/// Follows Huang et al. (2019): their chorale models for voices, and otherwise the piano model with
/// local attention.
inline Size paper_size(const Tokenisation& tokens, bool relative) {
    constexpr TransformerShape piano{.layers = 6,
                                     .heads = 8,
                                     .width = 512,
                                     .key_width = 256,
                                     .feed_forward = 1024,
                                     .block = 512,
                                     .distances = 1024};
    constexpr TransformerShape relative_chorales{.layers = 5,
                                                 .heads = 8,
                                                 .width = 512,
                                                 .key_width = 512,
                                                 .feed_forward = 512,
                                                 .block = 4096,
                                                 .distances = 256};
    constexpr TransformerShape plain_chorales{.layers = 5,
                                              .heads = 8,
                                              .width = 256,
                                              .key_width = 256,
                                              .feed_forward = 1024,
                                              .block = 4096};
    const TransformerShape& dimensions = tokens.encoding != "voices" ? piano
                                         : relative                  ? relative_chorales
                                                                     : plain_chorales;
    static constexpr double warm_up = 8000;
    const auto rate_scale = [](const Step& step) {
        const double share = static_cast<double>(step.index + 1) / warm_up;
        return std::min(share, 1 / std::sqrt(share));
    };
    const double rate = 2 / std::sqrt(static_cast<double>(dimensions.width) * warm_up);
    return {.dimensions = dimensions,
            .dropout = {.residual = 0.1F, .attention = 0.1F, .feed_forward = 0.1F},
            .recipe = {.steps = 100'000,
                       .length = 2048,
                       .batch_tokens = 4096,
                       .adam = {.rate = rate, .beta2 = 0.997},
                       .muon = false,
                       .rate_scale = rate_scale,
                       .averaging = 0}};
}

} // namespace rostrum::generators::transformer
