#include "kit/kernels/matrix.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kit/kernels/matrix.cpp"
#include <hwy/foreach_target.h>
// The order matters: foreach_target.h compiles this file once for each instruction set.
#include "kit/kernels/vectors-inl.hpp"

// A word holds two integers that follow each other along the sum, which is what the processor's
// multiply-add reads. The right matrix is cut into panels two vectors wide, each word after word.

HWY_BEFORE_NAMESPACE();
namespace rostrum::generators::HWY_NAMESPACE {
namespace {

using Word = std::int32_t;
using Words = hn::RebindToSigned<Floats>;
constexpr Words words;
constexpr hn::Repartition<std::int16_t, Floats> shorts;

constexpr std::size_t panel_width = 2 * lanes;
/// A tile's sums fill three quarters of the registers.
constexpr std::size_t tile_height = lanes == 16 ? 12 : 6;
/// The left matrix is rounded in blocks that stay in cache.
constexpr std::size_t block_height = 96;
constexpr std::size_t block_depth = 512;

/// By Cauchy-Schwarz, no dot product of two vectors of this length overflows 32 bits.
constexpr float rounded_length = 32'000;
/// Nor does one of such a vector with `block_depth` numbers of this size.
constexpr float rounded_unit = 2'896;
/// Sums of squares start here, so that a vector of zeros has a scale too.
constexpr float least_square = 1e-30F;

HWY_INLINE auto rounded(Vector values, Vector factor) {
    return hn::BitCast(shorts, hn::MulAdd(values, factor, all(rounder)));
}

/// Rounds `depth` neighbouring numbers into whole vectors of words, and returns their scale.
HWY_INLINE float round_along(const float* from, std::size_t depth, bool unit, Word* to) {
    const std::size_t whole = depth / panel_width * panel_width;
    const Part first{std::min(depth - whole, lanes)};
    const Part second{depth - whole - first.count};
    Vector low = all(0);
    Vector high = low;
    if (whole < depth) {
        low = first.load(from + whole);
        high = second.load(from + whole + first.count);
    }
    Vector squares = hn::MulAdd(low, low, all(least_square));
    Vector more = hn::MulAdd(high, high, all(least_square));
    for (std::size_t i = 0; i < whole; i += panel_width) {
        squares = hn::MulAdd(Whole::load(from + i), Whole::load(from + i), squares);
        more = hn::MulAdd(Whole::load(from + i + lanes), Whole::load(from + i + lanes), more);
    }
    const hn::CappedTag<float, 1> one;
    const float length =
        hn::GetLane(hn::Sqrt(hn::Set(one, hn::ReduceSum(floats, hn::Add(squares, more)))));
    const float scale = unit ? 1 / rounded_unit : length * (1 / rounded_length);
    const Vector factor = all(1 / scale);
    const auto store = [&](Vector lower, Vector upper, std::size_t at) HWY_ATTR {
        const auto both = hn::ConcatEven(shorts, rounded(upper, factor), rounded(lower, factor));
        hn::StoreU(hn::BitCast(words, both), words, to + (at / 2));
    };
    for (std::size_t i = 0; i < whole; i += panel_width)
        store(Whole::load(from + i), Whole::load(from + i + lanes), i);
    if (whole < depth) store(low, high, whole);
    return scale;
}

/// Rounds the columns of a row-major strip that is one panel wide. A pair of its rows becomes a
/// row of words.
template <class Mover>
HWY_INLINE void round_strip(const Matrix strip, const std::array<Mover, 2> movers, bool unit,
                            Word* to, std::size_t to_stride, float* scales) {
    const std::size_t pairs = strip.rows / 2;
    const auto at = [&](std::size_t row, std::size_t half) HWY_ATTR {
        return movers[half].load(strip.data + (row * strip.row_stride) + (half * lanes));
    };
    const Vector last[2] = {strip.rows % 2 != 0 ? at(2 * pairs, 0) : all(0),
                            strip.rows % 2 != 0 ? at(2 * pairs, 1) : all(0)};
    Vector squares[4] = {hn::MulAdd(last[0], last[0], all(least_square)),
                         hn::MulAdd(last[1], last[1], all(least_square)), all(least_square),
                         all(least_square)};
    for (std::size_t pair = 0; pair < pairs && !unit; ++pair) {
        HWY_UNROLL(4)
        for (std::size_t i = 0; i < 4; ++i) {
            const Vector values = at((2 * pair) + (i / 2), i % 2);
            squares[i] = hn::MulAdd(values, values, squares[i]);
        }
    }
    Vector factors[2];
    HWY_UNROLL(2)
    for (std::size_t half = 0; half < 2; ++half) {
        const Vector length = hn::Sqrt(hn::Add(squares[half], squares[half + 2]));
        const Vector scale =
            unit ? all(1 / rounded_unit) : hn::Mul(length, all(1 / rounded_length));
        Whole::store(scale, scales + (half * lanes));
        factors[half] = hn::Div(all(1), scale);
    }
    const auto store = [&](Vector even, Vector odd, std::size_t pair, std::size_t half) HWY_ATTR {
        const auto low = hn::BitCast(words, rounded(even, factors[half]));
        const auto high = hn::ShiftLeft<16>(hn::BitCast(words, rounded(odd, factors[half])));
        hn::StoreU(hn::OrAnd(high, low, hn::Set(words, 0xFFFF)), words,
                   to + (pair * to_stride) + (half * lanes));
    };
    for (std::size_t pair = 0; pair < pairs; ++pair) {
        store(at(2 * pair, 0), at((2 * pair) + 1, 0), pair, 0);
        store(at(2 * pair, 1), at((2 * pair) + 1, 1), pair, 1);
    }
    if (strip.rows % 2 != 0) {
        store(last[0], all(0), pairs, 0);
        store(last[1], all(0), pairs, 1);
    }
}

/// Rounds the panel of a row-major matrix that starts at `column`, filling it up with zeros.
HWY_FLATTEN void round_across(const Matrix& matrix, std::size_t column, bool unit, Word* to,
                              std::size_t to_stride, float* scales) {
    const std::size_t width = std::min(panel_width, matrix.columns - column);
    const Matrix strip = matrix.some_columns(column, width);
    if (width == panel_width) return round_strip<Whole>(strip, {}, unit, to, to_stride, scales);
    const std::size_t first = std::min(width, lanes);
    round_strip<Part>(strip, {{{first}, {width - first}}}, unit, to, to_stride, scales);
}

HWY_FLATTEN void pack_panels(const Matrix& matrix, bool unit, Word* panels, float* scales) {
    const std::size_t pairs = hwy::DivCeil(matrix.rows, 2);
    if (matrix.column_stride == 1) {
        for (std::size_t column = 0; column < matrix.columns; column += panel_width)
            round_across(matrix, column, unit, panels + (column * pairs), panel_width,
                         scales + column);
        return;
    }
    std::vector<Word> line(pairs + lanes);
    for (std::size_t column = 0; column < hwy::RoundUpTo(matrix.columns, panel_width); ++column) {
        // A panel is filled up with copies of the last column.
        const float* from =
            matrix.data + (std::min(column, matrix.columns - 1) * matrix.column_stride);
        scales[column] = round_along(from, matrix.rows, unit, line.data());
        Word* to = panels + (column / panel_width * panel_width * pairs) + (column % panel_width);
        for (std::size_t pair = 0; pair < pairs; ++pair) to[pair * panel_width] = line[pair];
    }
}

/// A rounded block of the left matrix. Its strides are constants, which spares a register a row,
/// and odd numbers of cache lines.
template <bool RowMajor> struct Block {
    static constexpr std::size_t row_stride = RowMajor ? (block_depth / 2) + 16 : 1;
    static constexpr std::size_t pair_stride = RowMajor ? 1 : block_height + 16;

    HWY_FLATTEN explicit Block(const Matrix& part)
        : rows(part.rows), pairs(hwy::DivCeil(part.columns, 2)) {
        for (std::size_t row = 0; row < rows; row += RowMajor ? 1 : panel_width) {
            if constexpr (RowMajor) {
                scales[row] = round_along(part.data + (row * part.row_stride), part.columns, false,
                                          data + (row * row_stride));
            } else {
                round_across(part.transposed(), row, false, data + row, pair_stride, scales + row);
            }
        }
    }

    std::size_t rows;
    std::size_t pairs;
    HWY_ALIGN float scales[block_height];
    HWY_ALIGN Word data[RowMajor ? block_height * row_stride : block_depth / 2 * pair_stride];
};

/// Panels of the right matrix, from some word on.
struct Panels {
    const Word* data;
    const float* scales;
    std::size_t pairs; ///< In a whole panel

    Panels from(std::size_t row, std::size_t column) const {
        return {data + (column * pairs) + (row / 2 * panel_width), scales + column, pairs};
    }
};

/// Adds to each sum the products of both halves of two words. Given intrinsics, GCC keeps two
/// copies of every sum and spills them, which halves the speed.
HWY_INLINE void multiply_add(hn::Vec<Words> left, hn::Vec<Words> right, hn::Vec<Words>& sums) {
#if HWY_TARGET <= HWY_AVX3_DL
    asm("vpdpwssd %2, %1, %0" : "+v"(sums.raw) : "v"(left.raw), "v"(right.raw));
#elif HWY_TARGET <= HWY_AVX2
    decltype(sums.raw) products;
    asm("vpmaddwd %3, %2, %1; vpaddd %1, %0, %0"
        : "+v"(sums.raw), "=&v"(products)
        : "v"(left.raw), "v"(right.raw));
#else
    sums = hn::Add(sums, hn::WidenMulPairwiseAdd(words, hn::BitCast(shorts, left),
                                                 hn::BitCast(shorts, right)));
#endif
}

template <std::size_t Height, std::size_t Vectors, class Left>
HWY_NOINLINE void multiply_tile(const Left& left, std::size_t first_row, const Panels& right,
                                const Product& product) {
    // On Arm, std::array's constructor could not call that of a vector of another instruction set.
    hn::Vec<Words> sums[Height][Vectors];
    HWY_UNROLL(12)
    for (auto& row : sums) {
        HWY_UNROLL(4)
        for (auto& sum : row) sum = hn::Zero(words);
    }
    const Word* factors = left.data + (first_row * Left::row_stride);
    const Word* panel = right.data;
    const Word* const end = panel + (left.pairs * panel_width);
    const std::size_t next_panel = right.pairs * panel_width;
    // Both the sums to add to and the weights are often beyond the nearest caches.
    constexpr std::size_t line = 16;
    if (Height > 1 && product.base_stride > 0) {
        HWY_UNROLL(12)
        for (std::size_t row = first_row; row < first_row + Height; ++row) {
            for (std::size_t i = 0; i < panel_width; i += line)
                hwy::Prefetch(product.base + (row * product.base_stride) + i);
        }
    }
    do {
        HWY_UNROLL(4)
        for (std::size_t i = 0; i < Vectors; i += line / lanes)
            hwy::Prefetch(panel + (i / 2 * next_panel) + (i % 2 * lanes) + (16 * line));
        HWY_UNROLL(12)
        for (std::size_t row = 0; row < Height; ++row) {
            const auto factor = hn::Set(words, factors[row * Left::row_stride]);
            HWY_UNROLL(4)
            for (std::size_t i = 0; i < Vectors; ++i) {
                multiply_add(factor,
                             hn::Load(words, panel + (i / 2 * next_panel) + (i % 2 * lanes)),
                             sums[row][i]);
            }
        }
        factors += Left::pair_stride;
        panel += panel_width;
    } while (panel != end);

    const Product to = product.from(first_row, 0);
    const float* const scales = right.scales;
    HWY_UNROLL(12)
    for (std::size_t row = 0; row < Height; ++row) {
        const Vector scale = all(left.scales[first_row + row]);
        HWY_UNROLL(4)
        for (std::size_t i = 0; i < Vectors; ++i) {
            const Vector sum =
                hn::Mul(hn::ConvertTo(floats, sums[row][i]), Whole::load(scales + (i * lanes)));
            const Vector base = Whole::load(to.base + (row * to.base_stride) + (i * lanes));
            Whole::store(hn::MulAdd(sum, scale, base), to.data + (row * to.stride) + (i * lanes));
        }
    }
}

template <std::size_t Height, std::size_t Vectors, class Left>
HWY_INLINE void multiply_rows(const Left& left, std::size_t row, const Panels& right,
                              const Product& product) {
    for (; row + Height <= left.rows; row += Height)
        multiply_tile<Height, Vectors>(left, row, right, product);
    if constexpr (Height > 1) {
        constexpr std::size_t lower = Height > 4 ? (Height - 1) / 2 * 2 : Height - 1;
        if (row < left.rows) multiply_rows<lower, Vectors>(left, row, right, product);
    }
}

template <class Left>
HWY_NOINLINE void multiply_block(const Matrix& part, const Panels& right, std::size_t columns,
                                 const Product& product) {
    static constexpr std::array<float, 2 * panel_width> zeros{};
    const Left left(part);
    for (std::size_t column = 0; column < columns; column += panel_width) {
        Product to = product.from(0, column);
        if (to.base == nullptr) to = {to.data, to.stride, zeros.data(), 0};
        const Panels panels = right.from(0, column);
        const std::size_t width = columns - column;
        if (left.rows == 1 && width >= 2 * panel_width) {
            // One row's sums are too few to hide the latency of the multiply-add.
            multiply_tile<1, 4>(left, 0, panels, to);
            column += panel_width;
            continue;
        }
        // The last panel may be wider than the product, so it goes by way of a buffer.
        HWY_ALIGN float edge[block_height * panel_width];
        const bool whole = width >= panel_width;
        for (std::size_t row = 0; !whole && row < left.rows; ++row) {
            each_vector(width, [&](std::size_t i, auto mover) HWY_ATTR {
                Whole::store(mover.load(to.from(row, i).base), edge + (row * panel_width) + i);
            });
        }
        multiply_rows<tile_height, 2>(left, 0, panels,
                                      whole ? to : Product::added_to(edge, panel_width));
        for (std::size_t row = 0; !whole && row < left.rows; ++row) {
            each_vector(width, [&](std::size_t i, auto mover) HWY_ATTR {
                mover.store(Whole::load(edge + (row * panel_width) + i), to.from(row, i).data);
            });
        }
    }
}

void multiply_blocks(const Matrix& left, const Word* data, const float* scales, std::size_t pairs,
                     const PackedMatrix::Part& part, const Product& product) {
    const auto work =
        left.column_stride == 1 ? &multiply_block<Block<true>> : &multiply_block<Block<false>>;
    for (std::size_t row = 0; row < left.rows; row += block_height) {
        const Matrix rows = left.some_rows(row, std::min(block_height, left.rows - row));
        Product to = product.from(row, 0);
        for (std::size_t depth = 0; depth < left.columns; depth += block_depth) {
            work(rows.some_columns(depth, std::min(block_depth, left.columns - depth)),
                 Panels{data, scales, pairs}.from(part.first_row + depth, part.first_column),
                 part.columns, to);
            to = Product::added_to(to.data, to.stride);
        }
    }
}

} // namespace
} // namespace rostrum::generators::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rostrum::generators {

HWY_EXPORT(pack_panels);
HWY_EXPORT(multiply_blocks);

void PackedMatrix::pack(const Matrix& matrix, Range range) {
    rows_ = matrix.rows;
    columns_ = matrix.columns;
    scales_.resize(hwy::RoundUpTo(columns_, alignment));
    if (const std::size_t size = hwy::DivCeil(rows_, 2) * scales_.size(); size > capacity_) {
        words_ = hwy::AllocateAligned<std::int32_t>(size);
        if (!words_) throw std::bad_alloc();
        capacity_ = size;
    }
    HWY_DYNAMIC_DISPATCH(pack_panels)(matrix, range == Range::unit, words_.get(), scales_.data());
}

void multiply(const Matrix& left, const PackedMatrix& right, const PackedMatrix::Part& part,
              const Product& product) {
    HWY_DYNAMIC_DISPATCH(multiply_blocks)(left, right.words_.get(), right.scales_.data(),
                                          hwy::DivCeil(right.rows_, 2), part, product);
}

void multiply(const Matrix& left, const Matrix& right, Product product) {
    constexpr std::size_t rows_in_cache = 256;
    thread_local PackedMatrix packed;
    for (std::size_t row = 0; row < right.rows; row += rows_in_cache) {
        const std::size_t count = std::min(rows_in_cache, right.rows - row);
        packed.pack(right.some_rows(row, count));
        multiply(left.some_columns(row, count), packed, product);
        product = Product::added_to(product.data, product.stride);
    }
}

} // namespace rostrum::generators
#endif
