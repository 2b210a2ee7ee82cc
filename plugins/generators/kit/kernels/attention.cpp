#include "kit/kernels/attention.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kit/kernels/attention.cpp"
#include <hwy/foreach_target.h>
// The order matters: foreach_target.h compiles this file once for each instruction set.
#include "kit/kernels/vectors-inl.hpp"

// Logits by distance are skewed into logits by key, and back, by reading them with a stride that is
// off by one.

HWY_BEFORE_NAMESPACE();
namespace rostrum::generators::HWY_NAMESPACE {
namespace {

constexpr std::size_t tile = attention_tile;
using Buffer = hwy::AlignedVector<float>;

/// Where one head's numbers lie in a row.
struct Columns {
    Columns(const Heads& heads, std::size_t head)
        : width(heads.count * ((2 * heads.key_size) + heads.value_size)),
          queries(head * heads.key_size), keys((heads.count + head) * heads.key_size),
          output(head * heads.value_size), values((2 * heads.count * heads.key_size) + output),
          output_width(heads.count * heads.value_size) {}

    std::size_t width;
    std::size_t queries;
    std::size_t keys;
    std::size_t output;
    std::size_t values;
    std::size_t output_width;
};

/// A tile of queries, and the keys that they see.
struct Window {
    Window(const Heads& heads, std::size_t first_query, std::size_t length)
        : rows(std::min(tile, length - first_query)), first_key(heads.first_visible(first_query)),
          keys(first_query + rows - first_key), width(first_query + tile - first_key),
          distances(std::min(heads.distances, width)) {}

    std::size_t rows;
    std::size_t first_key;
    std::size_t keys;
    std::size_t width;     ///< The keys, if the tile were whole
    std::size_t distances; ///< The nearest ones, which have an embedding
};

float logit_scale(const Heads& heads) {
    return 1 / std::sqrt(static_cast<float>(heads.key_size));
}

/// Writes each query's logits for the distances from `width` - 1 down to 0.
void relate(const Heads& heads, std::size_t head, const Matrix& queries, std::size_t width,
            float* logits) {
    const std::size_t near = std::min(heads.distances, width);
    for (std::size_t row = 0; near < width && row < queries.rows; ++row)
        std::fill_n(logits + (row * width), width - near, 0.0F);
    if (near == 0) return;
    multiply(queries, heads.to_distances[head], {0, heads.distances - near, near},
             {logits + width - near, width});
}

/// Turns the first `visible` logits into unnormalised weights, and the rest of their last vector
/// into zeros. Returns the factor that normalises them.
HWY_INLINE Vector exponentiate(float* logits, const float* relative, std::size_t visible,
                               float scale) {
    const Vector never = all(-std::numeric_limits<float>::infinity());
    Vector largest = never;
    for (std::size_t i = 0; i < visible; i += lanes) {
        Vector logit = hn::Add(Whole::load(logits + i), Whole::load(relative + i));
        if (i + lanes > visible)
            logit = hn::IfThenElse(hn::FirstN(floats, visible - i), logit, never);
        Whole::store(logit, logits + i);
        largest = hn::Max(largest, logit);
    }
    largest = hn::MaxOfLanes(floats, largest);
    Vector sum = all(0);
    for (std::size_t i = 0; i < visible; i += lanes) {
        const Vector weight =
            decay(hn::Mul(hn::Sub(Whole::load(logits + i), largest), all(scale * log2_e)), -40);
        Whole::store(weight, logits + i);
        sum = hn::Add(sum, weight);
    }
    return hn::Div(all(1), hn::SumOfLanes(floats, sum));
}

/// Divides each row by its largest number, which goes to `sizes`. Values are rounded so, since a
/// scale for each column would make an output's rounding depend on later positions.
HWY_INLINE void to_unit_rows(const Matrix values, float* units, float* sizes) {
    for (std::size_t row = 0; row < values.rows; ++row, units += values.columns) {
        const float* from = values.data + (row * values.row_stride);
        Vector largest = all(1e-15F);
        each_vector(values.columns, [&](std::size_t i, auto mover) HWY_ATTR {
            largest = hn::Max(largest, hn::Abs(mover.load(from + i)));
        });
        sizes[row] = hn::ReduceMax(floats, largest);
        const Vector factor = all(1 / sizes[row]);
        each_vector(values.columns, [&](std::size_t i, auto mover) HWY_ATTR {
            mover.store(hn::Mul(mover.load(from + i), factor), units + i);
        });
    }
}

HWY_FLATTEN void attend_rows(const Heads& heads, const AttentionRows call, float* output) {
    const std::size_t padded = hwy::RoundUpTo(call.length, tile);
    Buffer logits(tile * std::min(padded, 2 * heads.block));
    Buffer relative(logits.size() + lanes);
    Buffer units(call.length * heads.value_size);
    Buffer sizes(padded);
    PackedMatrix keys;
    PackedMatrix values;
    const float scale = logit_scale(heads);
    const Dropper dropped(call.dropping);
    const Vector kept_scale = all(1 / (1 - call.dropping.rate));

    for (std::size_t head = 0, place = 0; head < heads.count; ++head) {
        const Columns at(heads, head);
        const Matrix qkv{call.qkv, call.length, at.width, at.width};
        keys.pack(qkv.some_columns(at.keys, heads.key_size).transposed());
        to_unit_rows(qkv.some_columns(at.values, heads.value_size), units.data(), sizes.data());
        values.pack({units.data(), call.length, heads.value_size, heads.value_size},
                    PackedMatrix::Range::unit);

        for (std::size_t first = 0; first < call.length; first += tile) {
            const Window window(heads, first, call.length);
            const std::size_t width = window.width;
            const Matrix queries =
                qkv.some_columns(at.queries, heads.key_size).some_rows(first, window.rows);
            multiply(queries, keys, {0, window.first_key, window.keys}, {logits.data(), width});
            relate(heads, head, queries, width, relative.data());

            const float* value_sizes = &sizes[window.first_key];
            for (std::size_t row = 0; row < window.rows; ++row, place += width) {
                float* weights = &logits[row * width];
                const std::size_t visible = width - (tile - 1) + row;
                const Vector share = exponentiate(
                    weights, &relative[(tile - 1) + (row * (width - 1))], visible, scale);
                for (std::size_t i = 0; i < width; i += lanes) {
                    Vector weight = i < visible ? hn::Mul(Whole::load(weights + i), share) : all(0);
                    // The sign marks a dropped weight.
                    if (call.dropping.rate > 0 && i < visible)
                        weight = hn::IfThenElse(dropped(place + i), hn::Neg(weight), weight);
                    if (call.weights != nullptr) Whole::store(weight, call.weights + place + i);
                    Whole::store(hn::Mul(hn::ZeroIfNegative(weight),
                                         hn::Mul(kept_scale, Whole::load(value_sizes + i))),
                                 weights + i);
                }
            }
            multiply({logits.data(), window.rows, window.keys, width}, values,
                     {window.first_key, 0, heads.value_size},
                     {output + (first * at.output_width) + at.output, at.output_width});
        }
    }
}

/// Writes one query's weights after dropout, and turns their gradient into that of its logits.
HWY_INLINE void softmax_back(const Fp16* saved, std::size_t width, float kept_scale, float scale,
                             float* kept, float* gradient) {
    Vector expected = all(0);
    for (std::size_t i = 0; i < width; i += lanes) {
        const Vector weight = hn::Mul(hn::ZeroIfNegative(Whole::load(saved + i)), all(kept_scale));
        Whole::store(weight, kept + i);
        expected = hn::MulAdd(weight, Whole::load(gradient + i), expected);
    }
    expected = hn::SumOfLanes(floats, expected);
    for (std::size_t i = 0; i < width; i += lanes) {
        const Vector slope = hn::MulSub(Whole::load(kept + i), Whole::load(gradient + i),
                                        hn::Mul(hn::Abs(Whole::load(saved + i)), expected));
        Whole::store(hn::Mul(slope, all(scale)), gradient + i);
    }
}

HWY_FLATTEN void attend_rows_back(const Heads& heads, const AttentionRows call,
                                  const float* d_output, float* d_qkv, float* d_table) {
    Buffer kept(tile * std::min(hwy::RoundUpTo(call.length, tile), 2 * heads.block));
    // Hidden keys have no gradient, so with zeros in front this can be read by distance as it is.
    Buffer padded(tile + kept.size());
    float* const d_logits = &padded[tile];
    PackedMatrix keys;
    PackedMatrix values;
    PackedMatrix queries;
    const Fp16* saved = call.weights;
    std::fill_n(d_qkv, call.length * Columns(heads, 0).width, 0.0F);

    for (std::size_t head = 0; head < heads.count; ++head) {
        const Columns at(heads, head);
        const Matrix qkv{call.qkv, call.length, at.width, at.width};
        const Matrix d_mixed{d_output + at.output, call.length, heads.value_size, at.output_width};
        const Product gradient = Product::added_to(d_qkv, at.width);
        keys.pack(qkv.some_columns(at.keys, heads.key_size));
        values.pack(qkv.some_columns(at.values, heads.value_size).transposed());

        for (std::size_t first = 0; first < call.length; first += tile) {
            const Window window(heads, first, call.length);
            const std::size_t width = window.width;
            const Matrix d_rows = d_mixed.some_rows(first, window.rows);
            multiply(d_rows, values, {0, window.first_key, window.keys}, {d_logits, width});
            for (std::size_t row = 0; row < window.rows * width; row += width, saved += width) {
                softmax_back(saved, width, 1 / (1 - call.dropping.rate), logit_scale(heads),
                             &kept[row], d_logits + row);
            }
            multiply(Matrix{kept.data(), window.rows, window.keys, width}.transposed(), d_rows,
                     gradient.from(window.first_key, at.values));

            const Matrix by_key{d_logits, window.rows, window.keys, width};
            queries.pack(
                qkv.some_columns(at.queries, heads.key_size).some_rows(first, window.rows));
            multiply(by_key, keys, {window.first_key, 0, heads.key_size},
                     gradient.from(first, at.queries));
            multiply(by_key.transposed(), queries, gradient.from(window.first_key, at.keys));
            if (window.distances == 0) continue;

            const Matrix by_distance{d_logits - (tile - 1) + (width - window.distances),
                                     window.rows, window.distances, width + 1};
            const std::size_t farthest = heads.distances - window.distances;
            multiply(by_distance, heads.from_distances[head], {farthest, 0, heads.key_size},
                     gradient.from(first, at.queries));
            multiply(by_distance.transposed(), queries,
                     Product::added_to(d_table, heads.key_size)
                         .from((head * heads.distances) + farthest, 0));
        }
    }
}

/// Sums the rows of a matrix, each times its factor, two vectors of columns at a time.
HWY_INLINE void mix_rows(const Fp16* matrix, std::size_t rows, std::size_t columns,
                         std::size_t stride, const float* factors, float* sum) {
    // Several running sums hide the latency of the additions.
    constexpr std::size_t ways = 4;
    for (std::size_t column = 0; column < columns; column += 2 * lanes) {
        Vector left[ways] = {all(0), all(0), all(0), all(0)};
        Vector right[ways] = {all(0), all(0), all(0), all(0)};
        const Fp16* data = matrix + column;
        const auto add = [&](std::size_t row, std::size_t way) HWY_ATTR {
            left[way] = hn::MulAdd(all(factors[row]), Whole::load(data), left[way]);
            right[way] = hn::MulAdd(all(factors[row]), Whole::load(data + lanes), right[way]);
            data += stride;
        };
        std::size_t row = 0;
        for (; row + ways <= rows; row += ways) {
            HWY_UNROLL(4)
            for (std::size_t way = 0; way < ways; ++way) add(row + way, way);
        }
        for (; row < rows; ++row) add(row, 0);
        Whole::store(hn::Add(hn::Add(left[0], left[1]), hn::Add(left[2], left[3])), sum + column);
        Whole::store(hn::Add(hn::Add(right[0], right[1]), hn::Add(right[2], right[3])),
                     sum + column + lanes);
    }
}

/// One head's keys and values in one row, as far back as they can be seen. The keys come in strips
/// of 32 slots, each with a row for each dimension.
struct HeadCache {
    static constexpr std::size_t strip = 32;

    HeadCache(const Heads& heads, const AttentionStep& step, std::size_t row, std::size_t head)
        : key_size(heads.key_size), value_stride(hwy::RoundUpTo(heads.value_size, strip)),
          keys(step.caches +
               (((row * heads.count) + head) * step.slots * (key_size + value_stride))),
          values(keys + (step.slots * key_size)) {}

    void forget_first(std::size_t block) const {
        std::copy_n(keys + (block * key_size), block * key_size, keys);
        std::copy_n(values + (block * value_stride), block * value_stride, values);
    }

    HWY_INLINE void store(std::size_t slot, const float* key, const float* value,
                          std::size_t value_size) const {
        Fp16* const first = keys + (slot / strip * strip * key_size);
        if (slot % strip == 0) std::fill_n(first, strip * key_size, Fp16{});
        each_vector(key_size, [&](std::size_t i, auto mover) HWY_ATTR {
            Fp16 rounded[lanes];
            Whole::store(mover.load(key + i), rounded);
            for (std::size_t j = i; j < std::min(i + lanes, key_size); ++j)
                first[(j * strip) + (slot % strip)] = rounded[j - i];
        });
        for (std::size_t i = 0; i < value_stride; i += lanes) {
            const std::size_t from = std::min(i, value_size);
            Whole::store(Part{value_size - from}.load(value + from),
                         values + (slot * value_stride) + i);
        }
    }

    std::size_t key_size;
    std::size_t value_stride;
    Fp16* keys;
    Fp16* values;
};

HWY_FLATTEN void attend_step(const Heads& heads, const AttentionStep step, float* output) {
    const std::size_t slot = step.position - heads.first_visible(step.position);
    const std::size_t visible = slot + 1;
    const std::size_t width = hwy::RoundUpTo(visible, HeadCache::strip);
    thread_local Buffer buffer;
    buffer.resize(std::max(buffer.size(), ((step.rows + 1) * width) + heads.value_size + tile));
    float* const relative = buffer.data();
    float* const weights = relative + (step.rows * width);
    float* const mixed = weights + width;

    for (std::size_t head = 0; head < heads.count; ++head) {
        const Columns at(heads, head);
        relate(heads, head, {step.qkv + at.queries, step.rows, heads.key_size, at.width}, width,
               relative);
        for (std::size_t row = 0; row < step.rows; ++row) {
            const float* qkv = step.qkv + (row * at.width);
            const HeadCache cache(heads, step, row, head);
            if (step.position > heads.block && slot == heads.block) cache.forget_first(heads.block);
            cache.store(slot, qkv + at.keys, qkv + at.values, heads.value_size);

            for (std::size_t first = 0; first < visible; first += HeadCache::strip) {
                mix_rows(cache.keys + (first * heads.key_size), heads.key_size, HeadCache::strip,
                         HeadCache::strip, qkv + at.queries, weights + first);
            }
            // The distances end with 0, so their last ones line up with the keys without skewing.
            const Vector share = exponentiate(weights, relative + ((row + 1) * width) - visible,
                                              visible, logit_scale(heads));
            mix_rows(cache.values, visible, heads.value_size, cache.value_stride, weights, mixed);
            each_vector(heads.value_size, [&](std::size_t i, auto mover) HWY_ATTR {
                mover.store(hn::Mul(Whole::load(mixed + i), share),
                            output + (row * at.output_width) + at.output + i);
            });
        }
    }
}

} // namespace
} // namespace rostrum::generators::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rostrum::generators {

HWY_EXPORT(attend_rows);
HWY_EXPORT(attend_rows_back);
HWY_EXPORT(attend_step);

void Heads::pack(const float* table) {
    for (std::size_t head = 0; head < count && distances > 0; ++head) {
        const Matrix own{table + (head * distances * key_size), distances, key_size, key_size};
        to_distances.emplace_back(own.transposed());
        from_distances.emplace_back(own);
    }
}

std::size_t Heads::weights_in(std::size_t length) const {
    std::size_t weights = 0;
    for (std::size_t first = 0; first < length; first += attention_tile) {
        weights += std::min(attention_tile, length - first) *
                   (first + attention_tile - first_visible(first));
    }
    return count * weights;
}

std::size_t Heads::cache_size(std::size_t slots) const {
    return count * slots * (key_size + hwy::RoundUpTo(value_size, 32));
}

void attend_rows(const Heads& heads, const AttentionRows& rows, float* output) {
    HWY_DYNAMIC_DISPATCH(attend_rows)(heads, rows, output);
}

void attend_rows_back(const Heads& heads, const AttentionRows& rows, const float* d_output,
                      float* d_qkv, float* d_table) {
    HWY_DYNAMIC_DISPATCH(attend_rows_back)(heads, rows, d_output, d_qkv, d_table);
}

void attend_step(const Heads& heads, const AttentionStep& step, float* output) {
    HWY_DYNAMIC_DISPATCH(attend_step)(heads, step, output);
}

} // namespace rostrum::generators
#endif
