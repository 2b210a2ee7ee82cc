#include "kit/kernels/vector_math.hpp"

#include <cmath>
#include <cstdlib>
#include <limits>
#include <string_view>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kit/kernels/vector_math.cpp"
#include <hwy/foreach_target.h>
// The order matters: foreach_target.h compiles this file once for each instruction set.
#include "kit/kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rostrum::generators::HWY_NAMESPACE {
namespace {

/// Within this, a power of two neither overflows nor turns subnormal.
constexpr float exponent_limit = 115;

HWY_FLATTEN void add_to(const float* term, std::size_t count, float* sum) {
    each_vector(count, [&](std::size_t i, auto mover) HWY_ATTR {
        mover.store(hn::Add(mover.load(sum + i), mover.load(term + i)), sum + i);
    });
}

HWY_FLATTEN void sum_rows(const Lookup lookup, const float* table, const float* base, float* sum) {
    each_vector(lookup.width, [&](std::size_t i, auto mover) HWY_ATTR {
        Vector total = all(0);
        for (const std::int32_t symbol : lookup.symbols) {
            if (symbol < 0) continue;
            const float* row = table + (static_cast<std::size_t>(symbol) * lookup.width);
            total = hn::Add(total, mover.load(row + i));
        }
        const Vector start = base != nullptr ? mover.load(base + i) : all(0);
        mover.store(hn::MulAdd(total, all(lookup.scale), start), sum + i);
    });
}

HWY_FLATTEN void add_to_rows(const Lookup lookup, const float* term, float* table) {
    for (const std::int32_t symbol : lookup.symbols) {
        if (symbol < 0) continue;
        float* row = table + (static_cast<std::size_t>(symbol) * lookup.width);
        each_vector(lookup.width, [&](std::size_t i, auto mover) HWY_ATTR {
            mover.store(hn::MulAdd(mover.load(term + i), all(lookup.scale), mover.load(row + i)),
                        row + i);
        });
    }
}

struct Exponentials {
    float largest;
    float sum;
};

HWY_INLINE Exponentials exponentiate(std::span<const float> logits, float sharpness,
                                     float* weights) {
    const Vector never = all(-std::numeric_limits<float>::infinity());
    Vector largest = never;
    each_vector(logits.size(), [&](std::size_t i, auto mover) HWY_ATTR {
        largest = hn::Max(largest, mover.load_or(never, &logits[i]));
    });
    largest = hn::MaxOfLanes(floats, largest);
    Vector sum = all(0);
    each_vector(logits.size(), [&](std::size_t i, auto mover) HWY_ATTR {
        const Vector gap = hn::Sub(mover.load_or(never, &logits[i]), largest);
        const Vector weight = decay(hn::Mul(gap, all(sharpness * log2_e)), -exponent_limit);
        mover.store(weight, weights + i);
        sum = hn::Add(sum, weight);
    });
    return {hn::GetLane(largest), hn::ReduceSum(floats, sum)};
}

HWY_FLATTEN float softmax_weights(std::span<const float> logits, float sharpness, float* weights) {
    return exponentiate(logits, sharpness, weights).sum;
}

HWY_FLATTEN float cross_entropy(std::span<const float> logits, std::size_t target,
                                float* d_logits) {
    const Exponentials found = exponentiate(logits, 1, d_logits);
    const Vector share = all(1 / found.sum);
    each_vector(logits.size(), [&](std::size_t i, auto mover) HWY_ATTR {
        mover.store(hn::Mul(mover.load(d_logits + i), share), d_logits + i);
    });
    d_logits[target] -= 1;
    return std::log(found.sum) + (found.largest - logits[target]);
}

HWY_FLATTEN void drop_out(const float* from, std::size_t count, Dropping dropping,
                          const float* base, float* to) {
    const Dropper dropped(dropping);
    const Vector scale = all(1 / (1 - dropping.rate));
    each_vector(count, [&](std::size_t i, auto mover) HWY_ATTR {
        Vector kept = mover.load(from + i);
        if (dropping.rate > 0) kept = hn::IfThenZeroElse(dropped(i), kept);
        mover.store(hn::MulAdd(kept, scale, base != nullptr ? mover.load(base + i) : all(0)),
                    to + i);
    });
}

HWY_FLATTEN void pass_where_positive(const float* gates, const float* from, std::size_t count,
                                     float* to) {
    each_vector(count, [&](std::size_t i, auto mover) HWY_ATTR {
        const auto shut = hn::Le(mover.load(gates + i), all(0));
        mover.store(hn::IfThenZeroElse(shut, mover.load(from + i)), to + i);
    });
}

/// Brings a row to mean 0 and variance 1.
struct Standardiser {
    HWY_INLINE Standardiser(const float* row, std::size_t width) {
        const Vector share = all(1 / static_cast<float>(width));
        Vector sum = all(0);
        each_vector(width, [&](std::size_t i, auto mover)
                               HWY_ATTR { sum = hn::Add(sum, mover.load(row + i)); });
        mean = hn::Mul(hn::SumOfLanes(floats, sum), share);
        Vector squares = all(0);
        each_vector(width, [&](std::size_t i, auto mover) HWY_ATTR {
            const Vector gap = hn::Sub(mover.load_or(mean, row + i), mean);
            squares = hn::MulAdd(gap, gap, squares);
        });
        factor = hn::Div(all(1), hn::Sqrt(hn::MulAdd(hn::SumOfLanes(floats, squares), share,
                                                     all(norm_epsilon))));
    }

    HWY_INLINE Vector operator()(Vector values) const {
        return hn::Mul(hn::Sub(values, mean), factor);
    }

    Vector mean;
    Vector factor;
};

HWY_FLATTEN void normalise(const NormRows norm, const float* bias, float* output) {
    for (std::size_t row = 0; row < norm.rows * norm.width; row += norm.width) {
        const Standardiser standard(norm.input + row, norm.width);
        each_vector(norm.width, [&](std::size_t i, auto mover) HWY_ATTR {
            mover.store(hn::MulAdd(standard(mover.load(norm.input + row + i)),
                                   mover.load(norm.gain + i), mover.load(bias + i)),
                        output + row + i);
        });
    }
}

HWY_FLATTEN void normalise_back(const NormRows norm, const float* d_output, float* d_input,
                                float* d_gain, float* d_bias) {
    const Vector share = all(1 / static_cast<float>(norm.width));
    for (std::size_t row = 0; row < norm.rows * norm.width; row += norm.width) {
        const Standardiser standard(norm.input + row, norm.width);
        Vector drift = all(0);
        Vector stretch = drift;
        each_vector(norm.width, [&](std::size_t i, auto mover) HWY_ATTR {
            const Vector value = standard(mover.load(norm.input + row + i));
            const Vector gradient = mover.load(d_output + row + i);
            mover.store(hn::MulAdd(gradient, value, mover.load(d_gain + i)), d_gain + i);
            mover.store(hn::Add(gradient, mover.load(d_bias + i)), d_bias + i);
            const Vector d_value = hn::Mul(gradient, mover.load(norm.gain + i));
            drift = hn::Add(drift, d_value);
            stretch = hn::MulAdd(d_value, value, stretch);
        });
        drift = hn::Mul(hn::SumOfLanes(floats, drift), share);
        stretch = hn::Mul(hn::SumOfLanes(floats, stretch), share);
        each_vector(norm.width, [&](std::size_t i, auto mover) HWY_ATTR {
            const Vector centred =
                hn::MulSub(mover.load(d_output + row + i), mover.load(norm.gain + i), drift);
            const Vector gradient =
                hn::NegMulAdd(standard(mover.load(norm.input + row + i)), stretch, centred);
            mover.store(hn::Mul(gradient, standard.factor), d_input + row + i);
        });
    }
}

HWY_INLINE Vector sigmoid(Vector x, float steepness = 1) {
    // In this order of operands, x86 keeps a NaN.
    const Vector exponent = hn::Max(
        all(-exponent_limit), hn::Min(all(exponent_limit), hn::Mul(x, all(-steepness * log2_e))));
    return hn::Div(all(1), hn::Add(all(1), exp2(exponent)));
}
HWY_INLINE Vector tanh(Vector x) {
    return hn::MulSub(all(2), sigmoid(x, 2), all(1));
}
HWY_INLINE Vector sigmoid_slope(Vector value) {
    return hn::NegMulAdd(value, value, value);
}
HWY_INLINE Vector tanh_slope(Vector value) {
    return hn::NegMulAdd(value, value, all(1));
}

HWY_FLATTEN void hyperbolic_tangents(const float* from, std::size_t count, float* to) {
    each_vector(count, [&](std::size_t i, auto mover)
                           HWY_ATTR { mover.store(tanh(mover.load(from + i)), to + i); });
}

void lstm_cell(const LstmCell step, const float* sums, float* output) {
    const std::size_t hidden = step.hidden;
    for (std::size_t i = 0; i < hidden; i += lanes) {
        const Vector input = sigmoid(Whole::load(sums + i));
        const Vector forget = sigmoid(Whole::load(sums + hidden + i));
        const Vector candidate = tanh(Whole::load(sums + (2 * hidden) + i));
        const Vector out = sigmoid(Whole::load(sums + (3 * hidden) + i));
        Whole::store(
            hn::MulAdd(forget, Whole::load(step.cell_before + i), hn::Mul(input, candidate)),
            step.cell + i);
        Whole::store(out, output + i);
        if (step.gates == nullptr) continue;
        Whole::store(input, step.gates + i);
        Whole::store(forget, step.gates + hidden + i);
        Whole::store(candidate, step.gates + (2 * hidden) + i);
        Whole::store(out, step.gates + (3 * hidden) + i);
    }
    // In one loop, the chain of two exponentials would be too long for the processor to overlap.
    for (std::size_t i = 0; i < hidden; i += lanes)
        Whole::store(hn::Mul(Whole::load(output + i), tanh(Whole::load(step.cell + i))),
                     output + i);
}

void lstm_cell_gradient(const LstmCell step, const float* d_output, float* d_cell, float* d_sums) {
    const std::size_t hidden = step.hidden;
    for (std::size_t i = 0; i < hidden; i += lanes) {
        const Vector input = Whole::load(step.gates + i);
        const Vector forget = Whole::load(step.gates + hidden + i);
        const Vector candidate = Whole::load(step.gates + (2 * hidden) + i);
        const Vector out = Whole::load(step.gates + (3 * hidden) + i);
        const Vector squashed = tanh(Whole::load(step.cell + i));
        const Vector before = Whole::load(step.cell_before + i);
        const Vector dh = Whole::load(d_output + i);
        const Vector dc =
            hn::MulAdd(hn::Mul(dh, out), tanh_slope(squashed), Whole::load(d_cell + i));
        Whole::store(hn::Mul(hn::Mul(dc, candidate), sigmoid_slope(input)), d_sums + i);
        Whole::store(hn::Mul(hn::Mul(dc, before), sigmoid_slope(forget)), d_sums + hidden + i);
        Whole::store(hn::Mul(hn::Mul(dc, input), tanh_slope(candidate)), d_sums + (2 * hidden) + i);
        Whole::store(hn::Mul(hn::Mul(dh, squashed), sigmoid_slope(out)), d_sums + (3 * hidden) + i);
        Whole::store(hn::Mul(dc, forget), d_cell + i);
    }
}

} // namespace
} // namespace rostrum::generators::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rostrum::generators {
namespace {

/// The variable is LibTorch's, so that one setting limits both. It is read as the plugin loads,
/// since a packed matrix suits one instruction set.
const bool limited_to_avx2 = []() noexcept {
    const char* limit = std::getenv("ATEN_CPU_CAPABILITY"); // NOLINT(concurrency-mt-unsafe)
    if (limit == nullptr || std::string_view(limit) != "avx2") return false;
    hwy::DisableTargets(HWY_AVX2 - 1); // Lower bits stand for newer sets
    return true;
}();

} // namespace

HWY_EXPORT(add_to);
HWY_EXPORT(sum_rows);
HWY_EXPORT(add_to_rows);
HWY_EXPORT(softmax_weights);
HWY_EXPORT(cross_entropy);
HWY_EXPORT(drop_out);
HWY_EXPORT(pass_where_positive);
HWY_EXPORT(hyperbolic_tangents);
HWY_EXPORT(normalise);
HWY_EXPORT(normalise_back);
HWY_EXPORT(lstm_cell);
HWY_EXPORT(lstm_cell_gradient);

bool has_native_bf16() {
    return !limited_to_avx2 &&
           (hwy::SupportedTargets() & (HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_NEON_BF16)) != 0;
}

void add_to(const float* term, std::size_t count, float* sum) {
    HWY_DYNAMIC_DISPATCH(add_to)(term, count, sum);
}

void sum_rows(const Lookup& lookup, const float* table, const float* base, float* sum) {
    HWY_DYNAMIC_DISPATCH(sum_rows)(lookup, table, base, sum);
}

void add_to_rows(const Lookup& lookup, const float* term, float* table) {
    HWY_DYNAMIC_DISPATCH(add_to_rows)(lookup, term, table);
}

float softmax_weights(std::span<const float> logits, float sharpness, float* weights) {
    return HWY_DYNAMIC_DISPATCH(softmax_weights)(logits, sharpness, weights);
}

float cross_entropy(std::span<const float> logits, std::size_t target, float* d_logits) {
    return HWY_DYNAMIC_DISPATCH(cross_entropy)(logits, target, d_logits);
}

void drop_out(const float* from, std::size_t count, Dropping dropping, const float* base,
              float* to) {
    HWY_DYNAMIC_DISPATCH(drop_out)(from, count, dropping, base, to);
}

void pass_where_positive(const float* gates, const float* from, std::size_t count, float* to) {
    HWY_DYNAMIC_DISPATCH(pass_where_positive)(gates, from, count, to);
}

void hyperbolic_tangents(const float* from, std::size_t count, float* to) {
    HWY_DYNAMIC_DISPATCH(hyperbolic_tangents)(from, count, to);
}

void normalise(const NormRows& norm, const float* bias, float* output) {
    HWY_DYNAMIC_DISPATCH(normalise)(norm, bias, output);
}

void normalise_back(const NormRows& norm, const float* d_output, float* d_input, float* d_gain,
                    float* d_bias) {
    HWY_DYNAMIC_DISPATCH(normalise_back)(norm, d_output, d_input, d_gain, d_bias);
}

void lstm_cell(const LstmCell& step, const float* sums, float* output) {
    HWY_DYNAMIC_DISPATCH(lstm_cell)(step, sums, output);
}

void lstm_cell_gradient(const LstmCell& step, const float* d_output, float* d_cell, float* d_sums) {
    HWY_DYNAMIC_DISPATCH(lstm_cell_gradient)(step, d_output, d_cell, d_sums);
}

} // namespace rostrum::generators
#endif
