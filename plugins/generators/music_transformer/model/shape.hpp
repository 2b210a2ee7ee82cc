#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

namespace rostrum::generators::transformer {

/// The CPU kernels take queries, keys and distances this many at a time.
inline constexpr std::size_t tile = 64;
inline constexpr float norm_epsilon = 1e-5F;

/// The dimensions of a decoder-only Transformer with normalisation before each sub-layer.
struct TransformerShape {
    std::size_t vocabulary = 0;
    std::size_t cues = 1;    ///< Symbols whose embeddings are summed at each position
    std::size_t symbols = 0; ///< Rows of the embedding, the tokens first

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

    std::size_t key_size() const { return key_width / heads; }
    std::size_t value_size() const { return width / heads; }
    std::size_t projected() const { return (2 * key_width) + width; }
    /// Padded to an even number, since bf16 products take pairs.
    std::size_t outputs() const { return (vocabulary + (echoes ? 1 : 0) + 1) / 2 * 2; }
    float attention_scale() const { return 1 / std::sqrt(static_cast<float>(key_size())); }
    std::size_t first_visible(std::size_t position) const {
        return position < block ? 0 : ((position / block) - 1) * block;
    }
    /// Returns the sinusoids' frequencies in radians a position, if there are sinusoids.
    std::vector<float> frequencies() const {
        std::vector<float> all(sinusoid_scale > 0 ? width / 2 : 0);
        for (std::size_t i = 0; i < all.size(); ++i) {
            all[i] = std::pow(1e-4F, static_cast<float>(i) / static_cast<float>(all.size() - 1));
        }
        return all;
    }
};

/// Training drops these shares of the cues and activations.
struct Dropout {
    float cues = 0;
    float residual = 0;
    float attention = 0;
    float feed_forward = 0;
};

} // namespace rostrum::generators::transformer
