#pragma once

#include <hwy/base.h>

#include <cstddef>
#include <cstdint>
#include <span>

namespace rostrum::generators {

using Bf16 = hwy::bfloat16_t;
using Fp16 = hwy::float16_t;

/// Whether this processor multiplies bf16 numbers natively. Elsewhere the kernels work, but slower
/// than fp32.
bool has_native_bf16();

/// Rounds `count` numbers to bf16.
void to_bf16(const float* from, std::size_t count, Bf16* to);

/// sum[i] += term[i]
void add_to(const float* term, std::size_t count, float* sum);

/// Writes exp((logit - largest) * sharpness) to `weights` and returns their sum. Minus infinity
/// gives exactly 0.
float softmax_weights(std::span<const float> logits, float sharpness, float* weights);

/// Copies numbers, zeroing a share `rate` of them and scaling up the rest. Which ones depends on
/// the seed alone.
void drop_out(const float* from, std::size_t count, float rate, std::uint32_t seed, float* to);

/// One step of one LSTM row. Gates are in the order input, forget, candidate, output, each `hidden`
/// wide.
struct LstmCell {
    std::size_t hidden = 0; ///< A multiple of 16
    const float* cell_before = nullptr;
    float* cell = nullptr; ///< May be `cell_before`
    Fp16* gates = nullptr; ///< After activation
};

/// From the gates' sums, fills in the gates and the cell and writes the output.
void lstm_cell(const LstmCell& step, const float* sums, float* output);

/// The way back through `lstm_cell`. `d_cell` comes in for the new cell and goes out for the one
/// before.
void lstm_cell_gradient(const LstmCell& step, const float* d_output, float* d_cell, float* d_sums);

} // namespace rostrum::generators
