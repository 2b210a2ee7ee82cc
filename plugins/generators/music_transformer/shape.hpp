#pragma once

#include <cstddef>

namespace rostrum::generators::transformer {

/// Attention takes queries, keys and distances this many at a time.
inline constexpr std::size_t tile = 64;
inline constexpr int most_members = 16;

/// The dimensions of a decoder-only Transformer with normalisation before each sub-layer.
struct TransformerShape {
    std::size_t vocabulary = 0;
    std::size_t cues = 1;    ///< Symbols whose embeddings are summed at each position
    std::size_t symbols = 0; ///< Rows of the embedding, the tokens first

    std::size_t members = 1; ///< Of an ensemble, each with the dimensions below
    std::size_t layers = 0;
    std::size_t heads = 0;
    std::size_t width = 0;     ///< A multiple of 32 for each head
    std::size_t key_width = 0; ///< All heads' queries or keys are this wide, a multiple of 32 each.
    std::size_t feed_forward = 0;
    /// A position attends to its own block and the one before. A multiple of `tile`.
    std::size_t block = 0;
    /// Backward distances that have an embedding; farther ones have zero. A multiple of `tile`; 0
    /// for plain attention.
    std::size_t distances = 0;

    float embedding_scale = 1;
    float sinusoid_scale = 0;
    bool tied = false; ///< The output layer reuses the tokens' embeddings
    /// One more output, which is added to the logit of the position's echo (see `Inputs`). Not with
    /// `tied`.
    bool echoes = false;

    /// Stored models have an even number, so the last may be unused.
    std::size_t outputs() const { return (vocabulary + (echoes ? 1 : 0) + 1) / 2 * 2; }
};

/// Training drops these shares of the cues and activations.
struct Dropout {
    float cues = 0;
    float residual = 0;
    float attention = 0;
    float feed_forward = 0;
};

} // namespace rostrum::generators::transformer
