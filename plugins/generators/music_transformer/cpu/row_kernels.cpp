#include "music_transformer/cpu/row_kernels.hpp"

#include "music_transformer/model/shape.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "music_transformer/cpu/row_kernels.cpp"
#include <hwy/foreach_target.h>
// The order matters: foreach_target.h compiles this file once for each instruction set.
#include <hwy/contrib/math/fast_math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rostrum::generators::transformer::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
constexpr Floats floats;
constexpr hn::Rebind<Bf16, Floats> bf16s;
constexpr std::size_t lanes = hn::MaxLanes(floats);

HWY_INLINE Vector load(const float* from) {
    return hn::LoadU(floats, from);
}
HWY_INLINE Vector load(const Bf16* from) {
    return hn::PromoteTo(floats, hn::LoadU(bf16s, from));
}
HWY_INLINE void store(Vector values, float* to) {
    hn::StoreU(values, floats, to);
}
HWY_INLINE void store(Vector values, Bf16* to) {
    hn::StoreU(hn::DemoteTo(bf16s, values), bf16s, to);
}
HWY_INLINE Vector all(float value) {
    return hn::Set(floats, value);
}

/// Brings a row to mean 0 and variance 1.
struct Standardiser {
    Vector mean;
    Vector factor;

    HWY_INLINE Vector at(const float* from) const {
        return hn::Mul(hn::Sub(load(from), mean), factor);
    }
};

HWY_INLINE Standardiser measure_row(const float* row, std::size_t width) {
    Vector sum = hn::Zero(floats);
    Vector squares = sum;
    for (std::size_t i = 0; i < width; i += lanes) {
        sum = hn::Add(sum, load(row + i));
        squares = hn::MulAdd(load(row + i), load(row + i), squares);
    }
    const float share = 1.0F / static_cast<float>(width);
    const float mean = hn::ReduceSum(floats, sum) * share;
    const float variance = std::max((hn::ReduceSum(floats, squares) * share) - (mean * mean), 0.0F);
    return {.mean = all(mean), .factor = hn::Div(all(1), hn::Sqrt(all(variance + norm_epsilon)))};
}

void normalise_rows(const NormRows& norm, const float* bias, Bf16* output) {
    const std::size_t width = norm.width;
    for (std::size_t row = 0; row < norm.rows * width; row += width) {
        const Standardiser standard = measure_row(norm.input + row, width);
        for (std::size_t i = 0; i < width; i += lanes) {
            store(
                hn::MulAdd(standard.at(norm.input + row + i), load(norm.gain + i), load(bias + i)),
                output + row + i);
        }
    }
}

void normalise_rows_back(const NormRows& norm, const float* d_output, float* d_input, float* d_gain,
                         float* d_bias) {
    const std::size_t width = norm.width;
    const Vector share = all(1.0F / static_cast<float>(width));
    for (std::size_t row = 0; row < norm.rows * width; row += width) {
        const Standardiser standard = measure_row(norm.input + row, width);
        Vector drift = hn::Zero(floats);
        Vector stretch = drift;
        for (std::size_t i = 0; i < width; i += lanes) {
            const Vector value = standard.at(norm.input + row + i);
            const Vector gradient = load(d_output + row + i);
            store(hn::MulAdd(gradient, value, load(d_gain + i)), d_gain + i);
            store(hn::Add(gradient, load(d_bias + i)), d_bias + i);
            const Vector d_value = hn::Mul(gradient, load(norm.gain + i));
            drift = hn::Add(drift, d_value);
            stretch = hn::MulAdd(d_value, value, stretch);
        }
        drift = hn::Mul(hn::SumOfLanes(floats, drift), share);
        stretch = hn::Mul(hn::SumOfLanes(floats, stretch), share);
        for (std::size_t i = 0; i < width; i += lanes) {
            const Vector centred = hn::MulSub(load(d_output + row + i), load(norm.gain + i), drift);
            const Vector gradient =
                hn::NegMulAdd(standard.at(norm.input + row + i), stretch, centred);
            store(hn::MulAdd(gradient, standard.factor, load(d_input + row + i)),
                  d_input + row + i);
        }
    }
}

void keep_positive(const float* input, std::size_t count, Bf16* output) {
    for (std::size_t i = 0; i < count; i += lanes) {
        store(hn::ZeroIfNegative(load(input + i)), output + i);
    }
}

void keep_positive_back(const Bf16* output, std::size_t count, float scale, float* gradient) {
    for (std::size_t i = 0; i < count; i += lanes) {
        const auto positive = hn::Gt(load(output + i), hn::Zero(floats));
        store(hn::IfThenElseZero(positive, hn::Mul(load(gradient + i), all(scale))), gradient + i);
    }
}

void masked_softmax(const QueryRow& row) {
    float* content = row.content;
    const std::size_t whole = row.visible / lanes * lanes;
    const std::size_t end = hwy::RoundUpTo(row.visible, lanes);
    const Vector hidden = all(-std::numeric_limits<float>::infinity());
    Vector largest = hidden;
    for (std::size_t i = 0; i < end; i += lanes) {
        const Vector logit =
            i < whole ? hn::Add(load(content + i), load(row.relative + i))
                      : hn::Add(hn::LoadNOr(hidden, floats, content + i, row.visible - i),
                                hn::LoadN(floats, row.relative + i, row.visible - i));
        store(logit, content + i);
        largest = hn::Max(largest, logit);
    }
    largest = hn::MaxOfLanes(floats, largest);

    // Weights below this are dropped, so that none is subnormal and slow in the products that
    // follow.
    const Vector floor = all(-30);
    const Vector scale = all(row.scale);
    Vector sum = hn::Zero(floats);
    for (std::size_t i = 0; i < end; i += lanes) {
        const Vector exponent = hn::Mul(hn::Sub(load(content + i), largest), scale);
        const Vector weight =
            hn::IfThenZeroElse(hn::Lt(exponent, floor), hn::FastExpMinusOrZero(floats, exponent));
        store(weight, content + i);
        sum = hn::Add(sum, weight);
    }
    const Vector share = hn::Div(all(1), hn::SumOfLanes(floats, sum));
    for (std::size_t i = 0, keys = row.keys; i < keys; i += lanes) {
        store(i < end ? hn::Mul(load(content + i), share) : hn::Zero(floats), content + i);
    }
}

void masked_softmax_back(const Bf16* weights, const Bf16* kept, const float* d_kept,
                         std::size_t keys, float scale, Bf16* d_logits) {
    Vector expected = hn::Zero(floats);
    for (std::size_t i = 0; i < keys; i += lanes) {
        expected = hn::MulAdd(load(kept + i), load(d_kept + i), expected);
    }
    expected = hn::SumOfLanes(floats, expected);
    for (std::size_t i = 0; i < keys; i += lanes) {
        const Vector gradient =
            hn::MulSub(load(kept + i), load(d_kept + i), hn::Mul(load(weights + i), expected));
        store(hn::Mul(gradient, all(scale)), d_logits + i);
    }
}

void sum_weighted_rows(const Bf16Matrix& matrix, const float* factors, float* sum) {
    // Several running sums hide the latency of the additions.
    constexpr std::size_t ways = 4;
    const std::size_t rows = matrix.rows;
    const std::size_t stride = matrix.stride;
    for (std::size_t column = 0; column < matrix.columns; column += 2 * lanes) {
        std::array<Vector, ways> left;
        left.fill(hn::Zero(floats));
        std::array<Vector, ways> right = left;
        const Bf16* data = matrix.data + column;
        std::size_t row = 0;
        for (; row + ways <= rows; row += ways) {
            HWY_UNROLL(4)
            for (std::size_t way = 0; way < ways; ++way, data += stride) {
                left[way] = hn::MulAdd(all(factors[row + way]), load(data), left[way]);
                right[way] = hn::MulAdd(all(factors[row + way]), load(data + lanes), right[way]);
            }
        }
        for (; row < rows; ++row, data += stride) {
            left[0] = hn::MulAdd(all(factors[row]), load(data), left[0]);
            right[0] = hn::MulAdd(all(factors[row]), load(data + lanes), right[0]);
        }
        store(hn::Add(hn::Add(left[0], left[1]), hn::Add(left[2], left[3])), sum + column);
        store(hn::Add(hn::Add(right[0], right[1]), hn::Add(right[2], right[3])),
              sum + column + lanes);
    }
}

} // namespace
} // namespace rostrum::generators::transformer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rostrum::generators::transformer {

HWY_EXPORT(normalise_rows);
HWY_EXPORT(normalise_rows_back);
HWY_EXPORT(keep_positive);
HWY_EXPORT(keep_positive_back);
HWY_EXPORT(masked_softmax);
HWY_EXPORT(masked_softmax_back);
HWY_EXPORT(sum_weighted_rows);

void normalise(const NormRows& norm, const float* bias, Bf16* output) {
    HWY_DYNAMIC_DISPATCH(normalise_rows)(norm, bias, output);
}

void normalise_back(const NormRows& norm, const float* d_output, float* d_input, float* d_gain,
                    float* d_bias) {
    HWY_DYNAMIC_DISPATCH(normalise_rows_back)(norm, d_output, d_input, d_gain, d_bias);
}

void rectify(const float* input, std::size_t count, Bf16* output) {
    HWY_DYNAMIC_DISPATCH(keep_positive)(input, count, output);
}

void rectify_back(const Bf16* output, std::size_t count, float scale, float* gradient) {
    HWY_DYNAMIC_DISPATCH(keep_positive_back)(output, count, scale, gradient);
}

void attention_weights(const QueryRow& row) {
    HWY_DYNAMIC_DISPATCH(masked_softmax)(row);
}

void attention_weights_back(const Bf16* weights, const Bf16* kept, const float* d_kept,
                            std::size_t keys, float scale, Bf16* d_logits) {
    HWY_DYNAMIC_DISPATCH(masked_softmax_back)(weights, kept, d_kept, keys, scale, d_logits);
}

void mix_rows(const Bf16Matrix& matrix, const float* factors, float* sum) {
    HWY_DYNAMIC_DISPATCH(sum_weighted_rows)(matrix, factors, sum);
}

} // namespace rostrum::generators::transformer
#endif
