#include "music_transformer/recipe.hpp"

namespace rostrum::generators::transformer {
namespace {

std::unique_ptr<Encoding> make_encoding(const Choices& choices) {
    if (choices.encoding == "melody")
        return melody_encoding(choices.steps_per_quarter, choices.given);
    if (choices.encoding == "voices")
        return voices_encoding(choices.voices, choices.steps_per_quarter, choices.given);
    return performance_encoding(choices.given);
}

void make_small(Recipe& recipe, const Choices& choices) {
    recipe.shape = {.layers = 3,
                    .heads = 4,
                    .width = 128,
                    .key_width = 128,
                    .feed_forward = 256,
                    .block = static_cast<std::size_t>(choices.block.value_or(64))};
    recipe.shape.distances = choices.relative ? 2 * recipe.shape.block : 0;
    recipe.shape.sinusoid_scale = choices.relative ? 0 : 0.3F;
    // Corpora of scores are small enough to be learnt by heart; those of performances are not.
    if (choices.encoding == "performance") {
        recipe.steps = 6000;
        recipe.weight_decay = 0.1;
        return;
    }
    recipe.steps = choices.encoding == "voices" ? 6000 : 3000;
    recipe.weight_decay = 0.5;
    recipe.dropout = {.cues = recipe.cues ? 0.15F : 0, .residual = 0.1F, .attention = 0.1F};
}

/// Follows Huang et al. (2019): their chorale models for voices, and otherwise the piano model with
/// local attention.
void make_published(Recipe& recipe, const Choices& choices) {
    TransformerShape& shape = recipe.shape;
    if (choices.encoding != "voices") {
        shape = {.layers = 6,
                 .heads = 8,
                 .width = 512,
                 .key_width = 256,
                 .feed_forward = 1024,
                 .block = 512,
                 .distances = 1024};
    } else if (choices.relative) {
        shape = {.layers = 5,
                 .heads = 8,
                 .width = 512,
                 .key_width = 512,
                 .feed_forward = 512,
                 .block = 4096,
                 .distances = 256};
    } else {
        shape = {.layers = 5,
                 .heads = 8,
                 .width = 256,
                 .key_width = 256,
                 .feed_forward = 1024,
                 .block = 4096};
    }
    shape.block = choices.block.value_or(shape.block);
    shape.distances = choices.relative ? shape.distances : 0;
    shape.embedding_scale = std::sqrt(static_cast<float>(shape.width));
    shape.sinusoid_scale = 1;
    shape.tied = true;
    recipe.dropout = {.residual = 0.1F, .attention = 0.1F, .feed_forward = 0.1F};
    recipe.excerpt_tokens = 2048;
    recipe.batch_tokens = 4096;
    recipe.steps = 100'000;
    recipe.published_optimiser = true;
    recipe.rate = 2 / std::sqrt(static_cast<double>(shape.width));
}

} // namespace

Recipe::Recipe(const Choices& choices)
    : encoding(make_encoding(choices)), cues(choices.cues.value_or(!choices.paper)) {
    if (choices.block.value_or(tile) % tile != 0)
        throw UsageError("block must be a multiple of " + std::to_string(tile));
    if (choices.paper) {
        make_published(*this, choices);
    } else {
        make_small(*this, choices);
    }
    // An excerpt must reach every distance that sampling will.
    excerpt_tokens = std::max(excerpt_tokens, std::min(2 * shape.block, window_tokens));
    if (choices.encoding == "performance") window_tokens = excerpt_tokens;
    shape.echoes = cues && !shape.tied && choices.encoding != "performance";

    Setting probe;
    if (choices.given)
        probe.given = std::make_shared<const GivenPart>(std::vector<StepNote>{}, 0, 1);
    cursor(probe).fit(shape);
}

} // namespace rostrum::generators::transformer
