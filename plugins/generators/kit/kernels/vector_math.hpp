#pragma once

#include <hwy/base.h>

#include <cstddef>
#include <cstdint>
#include <span>

/// The work between matrix products, on the calling thread.
namespace rostrum::generators {

using Fp16 = hwy::float16_t;

/// Whether this processor multiplies bf16 numbers natively. With `ATEN_CPU_CAPABILITY=avx2` in the
/// environment, this and all the kernels act as on a processor that has no more than AVX2.
bool has_native_bf16();

/// sum[i] += term[i]
void add_to(const float* term, std::size_t count, float* sum);

/// Rows of a table, picked by symbols. A negative symbol picks none.
struct Lookup {
    std::span<const std::int32_t> symbols;
    std::size_t width = 0;
    float scale = 1;
};

/// Writes the scaled sum of the rows, plus `base` unless that is null.
void sum_rows(const Lookup& lookup, const float* table, const float* base, float* sum);
/// Adds the scaled term to each of the rows.
void add_to_rows(const Lookup& lookup, const float* term, float* table);

/// Writes exp((logit - largest) * sharpness) to `weights` and returns their sum. Minus infinity
/// gives exactly 0.
float softmax_weights(std::span<const float> logits, float sharpness, float* weights);

/// Returns the target's negative log-likelihood, and writes its gradient.
float cross_entropy(std::span<const float> logits, std::size_t target, float* d_logits);

/// Dropout zeroes a share `rate` of some numbers and scales up the rest. Which ones depends on the
/// seed alone.
struct Dropping {
    float rate = 0;
    std::uint32_t seed = 0;

    [[nodiscard]] Dropping from(std::size_t first) const {
        return {rate, seed + static_cast<std::uint32_t>(first)};
    }
};

/// Writes the numbers after dropout, plus `base` unless that is null.
void drop_out(const float* from, std::size_t count, Dropping dropping, const float* base,
              float* to);

/// Copies the numbers whose gate is not negative or zero, and zeroes the rest: ReLU and its
/// gradient.
void pass_where_positive(const float* gates, const float* from, std::size_t count, float* to);

void hyperbolic_tangents(const float* from, std::size_t count, float* to);

inline constexpr float norm_epsilon = 1e-5F;

/// Rows under layer normalisation.
struct NormRows {
    std::size_t rows = 0;
    std::size_t width = 0;
    const float* input = nullptr;
    const float* gain = nullptr;
};

void normalise(const NormRows& norm, const float* bias, float* output);
/// Writes the input's gradient, and adds to the other two.
void normalise_back(const NormRows& norm, const float* d_output, float* d_input, float* d_gain,
                    float* d_bias);

/// One step of one LSTM row. Gates are in the order input, forget, candidate, output, each `hidden`
/// wide.
struct LstmCell {
    std::size_t hidden = 0; ///< A multiple of 16
    const float* cell_before = nullptr;
    float* cell = nullptr; ///< May be `cell_before`
    Fp16* gates = nullptr; ///< After activation; null if there is no way back
};

/// From the gates' sums, fills in the gates and the cell and writes the output.
void lstm_cell(const LstmCell& step, const float* sums, float* output);

/// The way back through `lstm_cell`. `d_cell` comes in for the new cell and goes out for the one
/// before.
void lstm_cell_gradient(const LstmCell& step, const float* d_output, float* d_cell, float* d_sums);

} // namespace rostrum::generators
