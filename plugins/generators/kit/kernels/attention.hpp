#pragma once

#include "kit/kernels/matrix.hpp"
#include "kit/kernels/vector_math.hpp"

#include <cstddef>
#include <vector>

/// Causal, block-local, relative attention (Huang et al., 2019), on the calling thread. A row of
/// `qkv` holds all heads' queries, then their keys, then their values.
namespace rostrum::generators {

/// Queries are taken this many at a time, so that their logits stay in cache.
inline constexpr std::size_t attention_tile = 64;

/// One layer's attention, with its distances laid out for the products.
struct Heads {
    std::size_t count = 0;
    std::size_t key_size = 0;
    std::size_t value_size = 0;
    std::size_t block = 0;     ///< A multiple of the tile
    std::size_t distances = 0; ///< Likewise
    std::vector<PackedMatrix> to_distances{};
    std::vector<PackedMatrix> from_distances{};

    /// The table is [head, distance, key size], the farthest first.
    void pack(const float* table);

    [[nodiscard]] std::size_t first_visible(std::size_t position) const {
        return position < block ? 0 : ((position / block) - 1) * block;
    }
    /// How many attention weights a sequence keeps for the way back.
    [[nodiscard]] std::size_t weights_in(std::size_t length) const;
    /// How many numbers a row keeps of `slots` positions, a multiple of the tile.
    [[nodiscard]] std::size_t cache_size(std::size_t slots) const;
};

/// One whole sequence.
struct AttentionRows {
    const float* qkv = nullptr;
    std::size_t length = 0;
    Dropping dropping;
    Fp16* weights = nullptr; ///< Null if there is no way back
};

void attend_rows(const Heads& heads, const AttentionRows& rows, float* output);
/// Writes the gradient of `qkv`, and adds to that of the table of distances.
void attend_rows_back(const Heads& heads, const AttentionRows& rows, const float* d_output,
                      float* d_qkv, float* d_table);

/// The same position of several sequences.
struct AttentionStep {
    const float* qkv = nullptr;
    std::size_t rows = 0;
    std::size_t position = 0;
    std::size_t slots = 0; ///< Two blocks, or enough for the whole sequence
    Fp16* caches = nullptr;
};

void attend_step(const Heads& heads, const AttentionStep& step, float* output);

} // namespace rostrum::generators
