#pragma once

#include "kit/kernels/vector_math.hpp"

#include <cstddef>

/// The Transformer's work between matrix products. Widths and counts are multiples of 32 unless
/// said otherwise.
namespace rostrum::generators::transformer {

/// Rows under layer normalisation.
struct NormRows {
    std::size_t rows = 0;
    std::size_t width = 0;
    const float* input = nullptr;
    const float* gain = nullptr;
};

void normalise(const NormRows& norm, const float* bias, Bf16* output);

/// Adds to the three gradients.
void normalise_back(const NormRows& norm, const float* d_output, float* d_input, float* d_gain,
                    float* d_bias);

/// Writes max(input, 0).
void rectify(const float* input, std::size_t count, Bf16* output);

/// Scales the gradient where the output is positive, and clears it elsewhere.
void rectify_back(const Bf16* output, std::size_t count, float scale, float* gradient);

/// One query's logits over `keys` keys, of which it may see the first `visible` (any number).
struct QueryRow {
    float* content = nullptr;
    const float* relative = nullptr;
    std::size_t visible = 0;
    std::size_t keys = 0;
    float scale = 1;
};

/// Replaces `content` with softmax((content + relative) * scale), which is zero at hidden keys.
void attention_weights(const QueryRow& row);

/// The gradient of one query's unscaled logits. `kept` is `weights` after dropout.
void attention_weights_back(const Bf16* weights, const Bf16* kept, const float* d_kept,
                            std::size_t keys, float scale, Bf16* d_logits);

/// A row-major matrix with any number of rows.
struct Bf16Matrix {
    const Bf16* data = nullptr;
    std::size_t rows = 0;
    std::size_t columns = 0;
    std::size_t stride = 0;
};

/// The sum of the matrix's rows, each times its factor.
void mix_rows(const Bf16Matrix& matrix, const float* factors, float* sum);

} // namespace rostrum::generators::transformer
