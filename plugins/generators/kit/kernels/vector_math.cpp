#include "kit/kernels/vector_math.hpp"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kit/kernels/vector_math.cpp"
#include <hwy/foreach_target.h>
// The order matters: foreach_target.h compiles this file once for each instruction set.
#include <hwy/contrib/math/fast_math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rostrum::generators::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
constexpr Floats floats;
constexpr std::size_t lanes = hn::MaxLanes(floats);
constexpr hn::Rebind<Bf16, Floats> bf16s;
constexpr hn::Rebind<Fp16, Floats> fp16s;
constexpr hn::RebindToUnsigned<Floats> words;

/// Within this, exp neither overflows nor turns subnormal.
constexpr float exponent_limit = 80.0F;

HWY_INLINE Vector sigmoid(Vector x) {
    const Vector one = hn::Set(floats, 1.0F);
    const Vector limit = hn::Set(floats, exponent_limit);
    return hn::Div(one,
                   hn::Add(one, hn::FastExp(floats, hn::Clamp(hn::Neg(x), hn::Neg(limit), limit))));
}

HWY_INLINE Vector tanh(Vector x) {
    return hn::MulSub(hn::Set(floats, 2.0F), sigmoid(hn::Add(x, x)), hn::Set(floats, 1.0F));
}

HWY_INLINE Vector sigmoid_slope(Vector value) {
    return hn::NegMulAdd(value, value, value);
}
HWY_INLINE Vector tanh_slope(Vector value) {
    return hn::NegMulAdd(value, value, hn::Set(floats, 1.0F));
}

bool native_bf16() {
    return HWY_NATIVE_DOT_BF16 != 0;
}

void round_to_bf16(const float* from, std::size_t count, Bf16* to) {
    std::size_t i = 0;
    for (; i + lanes <= count; i += lanes) {
        hn::StoreU(hn::DemoteTo(bf16s, hn::LoadU(floats, from + i)), bf16s, to + i);
    }
    if (i < count) {
        hn::StoreN(hn::DemoteTo(bf16s, hn::LoadN(floats, from + i, count - i)), bf16s, to + i,
                   count - i);
    }
}

void add_vectors(const float* term, std::size_t count, float* sum) {
    std::size_t i = 0;
    for (; i + lanes <= count; i += lanes) {
        hn::StoreU(hn::Add(hn::LoadU(floats, sum + i), hn::LoadU(floats, term + i)), floats,
                   sum + i);
    }
    for (; i < count; ++i) {
        sum[i] += term[i];
    }
}

float exponentiate(const float* logits, std::size_t count, float sharpness, float* weights) {
    const Vector never = hn::Set(floats, -std::numeric_limits<float>::infinity());
    Vector largest = never;
    for (std::size_t i = 0; i < count; i += lanes) {
        largest = hn::Max(largest, hn::LoadNOr(never, floats, logits + i, count - i));
    }
    largest = hn::MaxOfLanes(floats, largest);

    const Vector floor = hn::Set(floats, -exponent_limit);
    Vector sum = hn::Zero(floats);
    for (std::size_t i = 0; i < count; i += lanes) {
        const Vector exponent =
            hn::Mul(hn::Sub(hn::LoadNOr(never, floats, logits + i, count - i), largest),
                    hn::Set(floats, sharpness));
        const Vector weight = hn::IfThenElseZero(hn::Gt(exponent, floor),
                                                 hn::FastExp(floats, hn::Max(exponent, floor)));
        hn::StoreN(weight, floats, weights + i, count - i);
        sum = hn::Add(sum, weight);
    }
    return hn::ReduceSum(floats, sum);
}

void mask_at_random(const float* from, std::size_t count, float rate, std::uint32_t seed,
                    float* to) {
    const auto threshold =
        hn::Set(words, static_cast<std::uint32_t>(static_cast<double>(rate) * 0x1p32));
    const Vector scale = hn::Set(floats, 1.0F / (1.0F - rate));
    for (std::size_t i = 0; i < count; i += lanes) {
        // MurmurHash3's finaliser over the position, so that the backward pass can draw the same
        // mask.
        auto hash = hn::Iota(words, seed + static_cast<std::uint32_t>(i));
        hash = hn::Mul(hn::Xor(hash, hn::ShiftRight<16>(hash)), hn::Set(words, 0x85EBCA6BU));
        hash = hn::Mul(hn::Xor(hash, hn::ShiftRight<13>(hash)), hn::Set(words, 0xC2B2AE35U));
        const Vector kept = hn::Mul(hn::LoadN(floats, from + i, count - i), scale);
        hn::StoreN(hn::IfThenZeroElse(hn::RebindMask(floats, hn::Lt(hash, threshold)), kept),
                   floats, to + i, count - i);
    }
}

void cell_forward(const LstmCell& step, const float* sums, float* output) {
    const std::size_t hidden = step.hidden;
    for (std::size_t i = 0; i < hidden; i += lanes) {
        const Vector input = sigmoid(hn::LoadU(floats, sums + i));
        const Vector forget = sigmoid(hn::LoadU(floats, sums + hidden + i));
        const Vector candidate = tanh(hn::LoadU(floats, sums + (2 * hidden) + i));
        const Vector out = sigmoid(hn::LoadU(floats, sums + (3 * hidden) + i));
        const Vector cell =
            hn::MulAdd(forget, hn::LoadU(floats, step.cell_before + i), hn::Mul(input, candidate));
        hn::StoreU(cell, floats, step.cell + i);
        hn::StoreU(hn::Mul(out, tanh(cell)), floats, output + i);
        hn::StoreU(hn::DemoteTo(fp16s, input), fp16s, step.gates + i);
        hn::StoreU(hn::DemoteTo(fp16s, forget), fp16s, step.gates + hidden + i);
        hn::StoreU(hn::DemoteTo(fp16s, candidate), fp16s, step.gates + (2 * hidden) + i);
        hn::StoreU(hn::DemoteTo(fp16s, out), fp16s, step.gates + (3 * hidden) + i);
    }
}

void cell_backward(const LstmCell& step, const float* d_output, float* d_cell, float* d_sums) {
    const std::size_t hidden = step.hidden;
    for (std::size_t i = 0; i < hidden; i += lanes) {
        const Vector input = hn::PromoteTo(floats, hn::LoadU(fp16s, step.gates + i));
        const Vector forget = hn::PromoteTo(floats, hn::LoadU(fp16s, step.gates + hidden + i));
        const Vector candidate =
            hn::PromoteTo(floats, hn::LoadU(fp16s, step.gates + (2 * hidden) + i));
        const Vector out = hn::PromoteTo(floats, hn::LoadU(fp16s, step.gates + (3 * hidden) + i));
        const Vector squashed = tanh(hn::LoadU(floats, step.cell + i));
        const Vector before = hn::LoadU(floats, step.cell_before + i);
        const Vector dh = hn::LoadU(floats, d_output + i);
        const Vector dc =
            hn::MulAdd(hn::Mul(dh, out), tanh_slope(squashed), hn::LoadU(floats, d_cell + i));
        hn::StoreU(hn::Mul(hn::Mul(dc, candidate), sigmoid_slope(input)), floats, d_sums + i);
        hn::StoreU(hn::Mul(hn::Mul(dc, before), sigmoid_slope(forget)), floats,
                   d_sums + hidden + i);
        hn::StoreU(hn::Mul(hn::Mul(dc, input), tanh_slope(candidate)), floats,
                   d_sums + (2 * hidden) + i);
        hn::StoreU(hn::Mul(hn::Mul(dh, squashed), sigmoid_slope(out)), floats,
                   d_sums + (3 * hidden) + i);
        hn::StoreU(hn::Mul(dc, forget), floats, d_cell + i);
    }
}

} // namespace
} // namespace rostrum::generators::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rostrum::generators {

HWY_EXPORT(native_bf16);
HWY_EXPORT(round_to_bf16);
HWY_EXPORT(add_vectors);
HWY_EXPORT(exponentiate);
HWY_EXPORT(mask_at_random);
HWY_EXPORT(cell_forward);
HWY_EXPORT(cell_backward);

bool has_native_bf16() {
    return HWY_DYNAMIC_DISPATCH(native_bf16)();
}

void to_bf16(const float* from, std::size_t count, Bf16* to) {
    HWY_DYNAMIC_DISPATCH(round_to_bf16)(from, count, to);
}

void add_to(const float* term, std::size_t count, float* sum) {
    HWY_DYNAMIC_DISPATCH(add_vectors)(term, count, sum);
}

float softmax_weights(std::span<const float> logits, float sharpness, float* weights) {
    return HWY_DYNAMIC_DISPATCH(exponentiate)(logits.data(), logits.size(), sharpness, weights);
}

void drop_out(const float* from, std::size_t count, float rate, std::uint32_t seed, float* to) {
    HWY_DYNAMIC_DISPATCH(mask_at_random)(from, count, rate, seed, to);
}

void lstm_cell(const LstmCell& step, const float* sums, float* output) {
    HWY_DYNAMIC_DISPATCH(cell_forward)(step, sums, output);
}

void lstm_cell_gradient(const LstmCell& step, const float* d_output, float* d_cell, float* d_sums) {
    HWY_DYNAMIC_DISPATCH(cell_backward)(step, d_output, d_cell, d_sums);
}

} // namespace rostrum::generators
#endif
