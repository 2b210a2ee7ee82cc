#pragma once

#include "kit/kernels/packed_matrix.hpp"
#include "music_transformer/model/shape.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace rostrum::generators::transformer {

using FloatBuffer = hwy::AlignedVector<float>;
using Bf16Buffer = hwy::AlignedVector<Bf16>;

/// Keys, values or distance embeddings, packed `tile` vectors at a time so that any run of tiles
/// can be multiplied.
class TiledVectors {
public:
    TiledVectors(const float* first, std::size_t tiles, std::size_t width, std::size_t stride,
                 bool for_dots, bool for_mixing);

    /// Tiles `begin` to `end`, against `rows` rows that have one number for each of their vectors.
    struct Window {
        std::size_t begin = 0;
        std::size_t end = 0;
        std::size_t rows = 0;
        std::size_t stride = 0; ///< Those rows start this many numbers apart.
    };

    /// Adds the dot products of each row of `x` with each vector.
    void add_dots(const Window& window, const Bf16* x, float* dots) const;
    /// Adds the dot products with the last `count` vectors, into rows of `count` numbers. Where
    /// there are fewer, the first numbers stay as they are.
    void add_dots_with_last(std::size_t rows, std::size_t count, const Bf16* x, float* dots) const;
    /// Adds the vectors, weighted by each row of `weights`, to the rows of `sums`.
    void add_mixtures(const Window& window, const Bf16* weights, float* sums,
                      std::size_t sums_stride) const;

private:
    std::vector<PackedMatrix> dots_;
    std::vector<PackedMatrix> mixtures_;
};

/// One head of causal, block-local, relative attention over one sequence. It works on `tile`
/// queries at a time, so their logits stay in cache, and it skews by reading a buffer with a stride
/// that is off by one.
class HeadAttention {
public:
    /// The head's part of three row-major matrices that share a stride. Their rows are padded to
    /// whole tiles.
    struct Operands {
        float* queries = nullptr;
        float* keys = nullptr;
        float* values = nullptr;
        std::size_t stride = 0;
    };

    struct Call {
        Operands operands;
        std::size_t length = 0;
        const TiledVectors* distances = nullptr; ///< Null for plain attention
        float dropout = 0;
        std::uint32_t seed = 0;
    };

    explicit HeadAttention(const TransformerShape& shape) : shape_(shape) {}

    /// Adds to rows of `output` that are `shape.width` apart.
    void forward(const Call& call, float* output);

    /// The way back through the latest `forward`, whose operands must be unchanged. Adds to the
    /// gradients.
    void backward(const float* d_output, const Operands& d_operands, float* d_distances) const;

private:
    TiledVectors::Window keys_seen(std::size_t query_tile) const;

    TransformerShape shape_;
    Call call_;
    Bf16Buffer queries_;
    Bf16Buffer weights_;
    Bf16Buffer kept_; ///< The weights after dropout, if there is any
};

} // namespace rostrum::generators::transformer
