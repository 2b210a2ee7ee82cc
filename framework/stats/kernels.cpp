#include "stats/kernels.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stats/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rostrum::stats::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, block_points / 2>;
using FloatVector = hn::Vec<Floats>;

HWY_INLINE void store_distance(FloatVector distance, float zero_below, float* out) {
    const Floats d;
    hn::StoreU(hn::IfThenZeroElse(hn::Lt(distance, hn::Set(d, zero_below)), distance), d, out);
}

void scalar_distances(std::span<const float* const, rows_at_once> rows,
                      std::span<const float> points, float zero_below, float* out,
                      std::size_t out_stride) {
    const Floats d;
    for (const float* row : rows) {
        const auto value = hn::Set(d, *row);
        for (std::size_t i = 0; i < points.size(); i += hn::Lanes(d)) {
            store_distance(hn::AbsDiff(value, hn::LoadU(d, &points[i])), zero_below, out + i);
        }
        out += out_stride;
    }
}

// Subtracting, rather than expanding the square into a matrix product, keeps small distances
// exact; processors with separate add and multiply units do it in the same time.
void distances(std::span<const float* const, rows_at_once> rows, std::span<const float> blocks,
               std::size_t dimensions, float zero_below, float* out, std::size_t out_stride) {
    if (dimensions == 1) {
        scalar_distances(rows, blocks, zero_below, out, out_stride);
        return;
    }
    const Floats d;
    constexpr std::size_t lanes = hn::MaxLanes(d);
    constexpr std::size_t height = lanes >= 16 ? rows_at_once : 4; // what the registers hold
    const std::size_t block_size = dimensions * block_points;
    for (std::size_t point = 0; point < blocks.size() / dimensions; point += 2 * lanes) {
        const float* columns = &blocks[point / block_points * block_size + point % block_points];
        for (std::size_t top = 0; top < rows_at_once; top += height) {
            std::array<FloatVector, 2 * height> sums;
#pragma GCC unroll 16
            for (FloatVector& sum : sums) sum = hn::Zero(d);
            for (std::size_t at = 0; at < block_size; at += block_points) {
#pragma GCC unroll 16
                for (std::size_t k = 0; k < sums.size(); ++k) {
                    const auto gap = hn::Sub(hn::Set(d, rows[top + k / 2][at]),
                                             hn::LoadU(d, columns + at + k % 2 * lanes));
                    sums[k] = hn::MulAdd(gap, gap, sums[k]);
                }
            }
#pragma GCC unroll 16
            for (std::size_t k = 0; k < sums.size(); ++k) {
                store_distance(hn::Sqrt(sums[k]), zero_below,
                               out + (top + k / 2) * out_stride + point + k % 2 * lanes);
            }
        }
    }
}

double accumulate(std::span<const float> values, Totals& totals, double* sums) {
    const hn::ScalableTag<double> d;
    const hn::Rebind<float, decltype(d)> narrow;
    const std::size_t lanes = hn::Lanes(d);
    auto sum = hn::Zero(d);
    auto squares = sum;
    auto least = hn::Set(narrow, totals.least);
    auto most = hn::Set(narrow, totals.most);
    const auto take = [&](auto loaded) HWY_ATTR {
        const auto value = hn::PromoteTo(d, loaded);
        sum = hn::Add(sum, value);
        squares = hn::MulAdd(value, value, squares);
        most = hn::Max(most, loaded);
        return value;
    };
    std::size_t i = 0;
    for (; i + lanes <= values.size(); i += lanes) {
        const auto loaded = hn::LoadU(narrow, &values[i]);
        least = hn::Min(least, loaded);
        hn::StoreU(hn::Add(take(loaded), hn::LoadU(d, sums + i)), d, sums + i);
    }
    if (const std::size_t left = values.size() - i; left > 0) {
        least = hn::Min(least, hn::LoadNOr(least, narrow, &values[i], left));
        const auto value = take(hn::LoadN(narrow, &values[i], left));
        hn::StoreN(hn::Add(value, hn::LoadN(d, sums + i, left)), d, sums + i, left);
    }
    totals.squares += hn::ReduceSum(d, squares);
    totals.least = hn::ReduceMin(narrow, least);
    totals.most = hn::ReduceMax(narrow, most);
    return hn::ReduceSum(d, sum);
}

void bin(std::span<const float> values, const std::int32_t* starts, Binning binning, Cell* cells) {
    const Floats d;
    const hn::RebindToSigned<Floats> integers;
    const std::size_t lanes = hn::Lanes(d);
    const auto cap = hn::Set(d, binning.cap);
    const auto origin = hn::Set(d, binning.origin);
    const auto scale = hn::Set(d, binning.cells_per_unit * (1U << offset_bits));
    const auto position = [&](auto value, auto start) HWY_ATTR {
        const auto steps = hn::NearestInt(hn::Mul(hn::Sub(hn::Min(value, cap), origin), scale));
        return hn::Add(steps, hn::ShiftLeft<offset_bits>(start));
    };
    constexpr std::size_t batch = 512;
    HWY_ALIGN std::array<std::int32_t, batch> positions; // NOLINT(*-member-init): written below
    for (std::size_t first = 0; first < values.size(); first += batch) {
        const std::size_t count = std::min(batch, values.size() - first);
        for (std::size_t i = 0; i < count; i += lanes) {
            const float* value = &values[first + i];
            const std::int32_t* start = starts + first + i;
            const std::size_t left = count - i;
            hn::Store(left >= lanes
                          ? position(hn::LoadU(d, value), hn::LoadU(integers, start))
                          : position(hn::LoadN(d, value, left), hn::LoadN(integers, start, left)),
                      integers, &positions[i]);
        }
        HWY_UNROLL(4)
        for (std::size_t i = 0; i < count; ++i) {
            const auto at = static_cast<std::uint32_t>(positions[i]);
            cells[at >> offset_bits] += (Cell{1} << count_shift) | (at & ((1U << offset_bits) - 1));
        }
    }
}

void add(std::span<const Cell> from, Cell* to) {
    const hn::ScalableTag<Cell> d;
    std::size_t i = 0;
    for (; i + hn::Lanes(d) <= from.size(); i += hn::Lanes(d)) {
        hn::StoreU(hn::Add(hn::LoadU(d, &from[i]), hn::LoadU(d, to + i)), d, to + i);
    }
    for (; i < from.size(); ++i) {
        to[i] += from[i];
    }
}

void unpack(std::span<const Cell> all, const Cell* without, float* weights) {
    const hn::ScalableTag<Cell> d;
    const hn::Rebind<float, decltype(d)> narrow;
    const auto offsets = hn::Set(d, (Cell{1} << count_shift) - 1);
    const auto load = [&](std::size_t at, std::size_t count) HWY_ATTR {
        return hn::Sub(hn::LoadN(d, all.data() + at, count), hn::LoadN(d, without + at, count));
    };
    for (std::size_t i = 0; i <= all.size(); i += hn::Lanes(d)) {
        const std::size_t left = all.size() - i;
        const auto cell = load(i, left);
        const auto before = i == 0 ? hn::Slide1Up(d, cell) : load(i - 1, left + 1);
        const auto whole = hn::ShiftLeft<offset_bits>(hn::ShiftRight<count_shift>(cell));
        const auto steps =
            hn::Add(hn::Sub(whole, hn::And(cell, offsets)), hn::And(before, offsets));
        const auto weight =
            hn::Mul(hn::DemoteTo(narrow, steps), hn::Set(narrow, 1.0F / (1U << offset_bits)));
        hn::StoreN(weight, narrow, weights + i, left + 1);
    }
}

void convolve(const float* values, std::span<const float> kernel, std::span<float> out) {
    const Floats d;
    const std::size_t lanes = hn::Lanes(d);
    std::size_t i = 0;
    for (; i + (4 * lanes) <= out.size(); i += 4 * lanes) {
        auto sum0 = hn::Zero(d);
        auto sum1 = sum0;
        auto sum2 = sum0;
        auto sum3 = sum0;
        const float* from = values + i;
        for (const float tap : kernel) {
            const auto weight = hn::Set(d, tap);
            sum0 = hn::MulAdd(weight, hn::LoadU(d, from), sum0);
            sum1 = hn::MulAdd(weight, hn::LoadU(d, from + lanes), sum1);
            sum2 = hn::MulAdd(weight, hn::LoadU(d, from + (2 * lanes)), sum2);
            sum3 = hn::MulAdd(weight, hn::LoadU(d, from + (3 * lanes)), sum3);
            ++from;
        }
        hn::StoreU(sum0, d, &out[i]);
        hn::StoreU(sum1, d, &out[i + lanes]);
        hn::StoreU(sum2, d, &out[i + (2 * lanes)]);
        hn::StoreU(sum3, d, &out[i + (3 * lanes)]);
    }
    for (; i < out.size(); i += lanes) {
        auto sum = hn::Zero(d);
        const std::size_t left = out.size() - i;
        for (std::size_t k = 0; k < kernel.size(); ++k) {
            sum = hn::MulAdd(hn::Set(d, kernel[k]), hn::LoadN(d, values + i + k, left), sum);
        }
        hn::StoreN(sum, d, &out[i], left);
    }
}

float dot(std::span<const float> left, const float* right) {
    const Floats d;
    auto sum = hn::Zero(d);
    for (std::size_t i = 0; i < left.size(); i += hn::Lanes(d)) {
        const std::size_t count = left.size() - i;
        sum = hn::MulAdd(hn::LoadN(d, &left[i], count), hn::LoadN(d, right + i, count), sum);
    }
    return hn::ReduceSum(d, sum);
}

} // namespace
} // namespace rostrum::stats::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rostrum::stats::kernels {

HWY_EXPORT(distances);
HWY_EXPORT(accumulate);
HWY_EXPORT(bin);
HWY_EXPORT(add);
HWY_EXPORT(unpack);
HWY_EXPORT(convolve);
HWY_EXPORT(dot);

void distances(std::span<const float* const, rows_at_once> rows, std::span<const float> blocks,
               std::size_t dimensions, float zero_below, float* out, std::size_t out_stride) {
    HWY_DYNAMIC_DISPATCH(distances)(rows, blocks, dimensions, zero_below, out, out_stride);
}

double accumulate(std::span<const float> values, Totals& totals, double* sums) {
    return HWY_DYNAMIC_DISPATCH(accumulate)(values, totals, sums);
}

void bin(std::span<const float> values, const std::int32_t* starts, Binning binning, Cell* cells) {
    HWY_DYNAMIC_DISPATCH(bin)(values, starts, binning, cells);
}

void add(std::span<const Cell> from, Cell* to) {
    HWY_DYNAMIC_DISPATCH(add)(from, to);
}

void unpack(std::span<const Cell> all, const Cell* without, float* weights) {
    HWY_DYNAMIC_DISPATCH(unpack)(all, without, weights);
}

void convolve(const float* values, std::span<const float> kernel, std::span<float> out) {
    HWY_DYNAMIC_DISPATCH(convolve)(values, kernel, out);
}

float dot(std::span<const float> left, const float* right) {
    return HWY_DYNAMIC_DISPATCH(dot)(left, right);
}

} // namespace rostrum::stats::kernels
#endif
