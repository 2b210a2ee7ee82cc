#include "kit/kernels/packed_matrix.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kit/kernels/packed_matrix.cpp"
#include <hwy/foreach_target.h>
// The order matters: foreach_target.h compiles this file once for each instruction set.
#include <hwy/highway.h>

// A packed matrix is cut into panels of 64 columns. A panel holds, for each pair of rows, the two
// numbers of each column side by side, which is what the processor's bf16 dot product reads.

HWY_BEFORE_NAMESPACE();
namespace rostrum::generators::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Pairs = hn::Repartition<Bf16, Floats>;
constexpr Floats floats;
constexpr Pairs pairs_tag;
constexpr std::size_t lanes = hn::MaxLanes(floats);
constexpr std::size_t panel_width = 64;
constexpr std::size_t panel_stride = 2 * panel_width;

/// The vectors of sums in a tile. With the operands, 24 fill 32 registers.
constexpr std::size_t tile_size = HWY_NATIVE_DOT_BF16 ? 24 : 4;

/// The left operand: pair p of row r lies at `data + r * row_stride + p * pair_stride`.
struct Rows {
    const Bf16* data;
    std::size_t row_stride;
    std::size_t pair_stride;
};

struct Target {
    float* data;
    std::size_t row_stride;
    std::size_t columns;
};

template <std::size_t Height, std::size_t Vectors>
HWY_NOINLINE void multiply_tile(const Rows& left, const Bf16* panel, std::size_t pairs,
                                const Target& target) {
    // On Arm, std::array's constructor could not call that of a vector of another instruction set.
    hn::Vec<Floats> sums[Height][Vectors];
    HWY_UNROLL(12)
    for (auto& row : sums) {
        HWY_UNROLL(4)
        for (auto& sum : row) sum = hn::Zero(floats);
    }
    const Bf16* column = left.data;
    for (std::size_t pair = 0; pair < pairs;
         ++pair, column += left.pair_stride, panel += panel_stride) {
        HWY_UNROLL(12)
        for (std::size_t row = 0; row < Height; ++row) {
            std::uint32_t both = 0;
            std::memcpy(&both, column + (row * left.row_stride), sizeof both);
            const auto factor =
                hn::BitCast(pairs_tag, hn::Set(hn::RebindToUnsigned<Floats>(), both));
            HWY_UNROLL(4)
            for (std::size_t vector = 0; vector < Vectors; ++vector) {
                auto odd = hn::Zero(floats);
                const auto even = hn::ReorderWidenMulAccumulate(
                    floats, factor, hn::Load(pairs_tag, panel + (2 * lanes * vector)),
                    sums[row][vector], odd);
                sums[row][vector] = hn::RearrangeToOddPlusEven(even, odd);
            }
        }
    }
    HWY_UNROLL(12)
    for (std::size_t row = 0; row < Height; ++row) {
        HWY_UNROLL(4)
        for (std::size_t vector = 0; vector < Vectors; ++vector) {
            const std::size_t first = std::min(vector * lanes, target.columns);
            float* out = target.data + (row * target.row_stride) + first;
            const std::size_t count = target.columns - first;
            hn::StoreN(hn::Add(hn::LoadN(floats, out, count), sums[row][vector]), floats, out,
                       count);
        }
    }
}

template <std::size_t Height, std::size_t Vectors>
void multiply_rows(Rows left, std::size_t rows, const Bf16* panel, std::size_t pairs,
                   Target target) {
    for (; rows >= Height; rows -= Height) {
        multiply_tile<Height, Vectors>(left, panel, pairs, target);
        left.data += Height * left.row_stride;
        target.data += Height * target.row_stride;
    }
    if constexpr (Height > 1) {
        multiply_rows<(Height > 8 ? 8 : Height - 1), Vectors>(left, rows, panel, pairs, target);
    }
}

void multiply_panels(const Rows& left, std::size_t rows, const Bf16* panels, std::size_t pairs,
                     const Target& target) {
    for (std::size_t column = 0; column < target.columns; column += 4 * lanes) {
        const Bf16* panel =
            panels + (column / panel_width * pairs * panel_stride) + (2 * (column % panel_width));
        const Target strip{target.data + column, target.row_stride, target.columns - column};
        if (strip.columns > 2 * lanes) {
            multiply_rows<tile_size / 4, 4>(left, rows, panel, pairs, strip);
        } else {
            multiply_rows<tile_size / 2, 2>(left, rows, panel, pairs, strip);
        }
    }
}

std::size_t packed_size(std::size_t rows, std::size_t columns) {
    return hwy::RoundUpTo(rows, 2) * hwy::RoundUpTo(columns, panel_width);
}

/// Packs a row-major matrix, padding it with zeros.
void pack_rows(const Bf16* matrix, std::size_t rows, std::size_t columns, Bf16* panels) {
    const hn::CappedTag<std::uint16_t, 32> halves;
    const auto* from = reinterpret_cast<const std::uint16_t*>(matrix);
    auto* to = reinterpret_cast<std::uint16_t*>(panels);
    const std::size_t pairs = hwy::DivCeil(rows, 2);
    for (std::size_t pair = 0; pair < pairs; ++pair) {
        const std::uint16_t* upper = from + (2 * pair * columns);
        for (std::size_t column = 0; column < hwy::RoundUpTo(columns, panel_width);
             column += hn::Lanes(halves)) {
            const std::size_t first = std::min(column, columns);
            const auto lower = 2 * pair + 1 < rows
                                   ? hn::LoadN(halves, upper + columns + first, columns - first)
                                   : hn::Zero(halves);
            hn::StoreInterleaved2(hn::LoadN(halves, upper + first, columns - first), lower, halves,
                                  to + ((column / panel_width * pairs + pair) * panel_stride) +
                                      (2 * (column % panel_width)));
        }
    }
}

/// Packs a column-major matrix with an even number of rows.
void pack_columns(const Bf16* matrix, std::size_t rows, std::size_t columns, Bf16* panels) {
    for (std::size_t first = 0; first < columns; first += panel_width) {
        const std::size_t width = std::min(panel_width, columns - first);
        for (std::size_t row = 0; row < rows; row += 2, panels += panel_stride) {
            for (std::size_t column = 0; column < width; ++column) {
                hwy::CopyBytes<2 * sizeof(Bf16)>(matrix + ((first + column) * rows) + row,
                                                 panels + (2 * column));
            }
            hwy::ZeroBytes(panels + (2 * width), 2 * (panel_width - width) * sizeof(Bf16));
        }
    }
}

hwy::AlignedFreeUniquePtr<Bf16[]> pack_weights(const float* weights, std::size_t outputs,
                                               std::size_t inputs, std::size_t output_stride,
                                               std::size_t input_stride) {
    auto panels = hwy::AllocateAligned<Bf16>(packed_size(inputs, outputs));
    const auto rounded = hwy::AllocateAligned<Bf16>(inputs * outputs);
    if (output_stride == 1) {
        for (std::size_t input = 0; input < inputs; ++input) {
            to_bf16(weights + (input * input_stride), outputs, &rounded[input * outputs]);
        }
        pack_rows(rounded.get(), inputs, outputs, panels.get());
    } else {
        for (std::size_t output = 0; output < outputs; ++output) {
            to_bf16(weights + (output * output_stride), inputs, &rounded[output * inputs]);
        }
        pack_columns(rounded.get(), inputs, outputs, panels.get());
    }
    return panels;
}

void apply_weights(const Bf16* panels, std::size_t outputs, std::size_t inputs, const Bf16* x,
                   std::size_t x_stride, std::size_t rows, float* y, std::size_t y_stride) {
    constexpr std::size_t rows_in_cache = 192;
    for (std::size_t row = 0; row < rows; row += rows_in_cache) {
        multiply_panels({x + (row * x_stride), x_stride, 2}, std::min(rows_in_cache, rows - row),
                        panels, inputs / 2, {y + (row * y_stride), y_stride, outputs});
    }
}

void sum_outer_products(const Bf16* dy, std::size_t outputs, const Bf16* x, std::size_t inputs,
                        std::size_t rows, float* gradient) {
    constexpr std::size_t rows_in_cache = 256;
    const auto left = hwy::AllocateAligned<Bf16>(packed_size(rows_in_cache, outputs));
    const auto right = hwy::AllocateAligned<Bf16>(packed_size(rows_in_cache, inputs));
    for (std::size_t row = 0; row < rows; row += rows_in_cache) {
        const std::size_t count = std::min(rows_in_cache, rows - row);
        const std::size_t pairs = hwy::DivCeil(count, 2);
        pack_rows(dy + (row * outputs), count, outputs, left.get());
        pack_rows(x + (row * inputs), count, inputs, right.get());
        for (std::size_t output = 0; output < outputs; output += panel_width) {
            multiply_panels({&left[output * 2 * pairs], 2, panel_stride},
                            std::min(panel_width, outputs - output), right.get(), pairs,
                            {gradient + (output * inputs), inputs, inputs});
        }
    }
}

} // namespace
} // namespace rostrum::generators::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rostrum::generators {

HWY_EXPORT(pack_weights);
HWY_EXPORT(apply_weights);
HWY_EXPORT(sum_outer_products);

PackedMatrix::PackedMatrix(const float* weights, std::size_t outputs, std::size_t inputs,
                           std::size_t output_stride, std::size_t input_stride)
    : outputs_(outputs), inputs_(inputs),
      panels_(HWY_DYNAMIC_DISPATCH(pack_weights)(weights, outputs, inputs, output_stride,
                                                 input_stride)) {}

void PackedMatrix::accumulate(const Bf16* x, std::size_t x_stride, std::size_t rows, float* y,
                              std::size_t y_stride) const {
    HWY_DYNAMIC_DISPATCH(apply_weights)(panels_.get(), outputs_, inputs_, x, x_stride, rows, y,
                                        y_stride);
}

void accumulate_outer(const Bf16* dy, std::size_t outputs, const Bf16* x, std::size_t inputs,
                      std::size_t rows, float* gradient) {
    HWY_DYNAMIC_DISPATCH(sum_outer_products)(dy, outputs, x, inputs, rows, gradient);
}

} // namespace rostrum::generators
#endif
