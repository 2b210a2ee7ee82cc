#include "products.hpp"

#include <algorithm>
#include <array>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "products.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rostrum::vectors::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t block_rows = 128;

/// Copies `width` columns, so that the product reads them in one run.
template <std::size_t width>
void pack(const double* from, std::size_t columns, std::size_t rows, double* to) {
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t k = 0; k < width; ++k) to[row * width + k] = from[row * columns + k];
    }
}

/// For `block_rows` rows at most.
void add_block(const double* a, std::size_t a_columns, const double* b, std::size_t b_columns,
               std::size_t rows, bool lower_only, double* sum, double* packed_a) {
    const hn::CappedTag<double, column_multiple / 2> d;
    constexpr std::size_t lanes = hn::MaxLanes(d);
    constexpr std::size_t height = lanes >= 8 ? 8 : 4; // what the registers hold
    for (std::size_t i = 0; i < a_columns; i += height)
        pack<height>(a + i, a_columns, rows, packed_a + i * rows);
    HWY_ALIGN std::array<double, block_rows * 2 * lanes> packed_b;
    for (std::size_t j = 0; j < b_columns; j += 2 * lanes) {
        pack<2 * lanes>(b + j, b_columns, rows, packed_b.data());
        for (std::size_t i = lower_only ? j - j % height : 0; i < a_columns; i += height) {
            std::array<hn::Vec<decltype(d)>, 2 * height> tile;
#pragma GCC unroll 16
            for (auto& sums : tile) sums = hn::Zero(d);
            for (std::size_t row = 0; row < rows; ++row) {
#pragma GCC unroll 16
                for (std::size_t k = 0; k < tile.size(); ++k) {
                    tile[k] =
                        hn::MulAdd(hn::Set(d, packed_a[i * rows + row * height + k / 2]),
                                   hn::Load(d, &packed_b[(2 * row + k % 2) * lanes]), tile[k]);
                }
            }
#pragma GCC unroll 16
            for (std::size_t k = 0; k < tile.size(); ++k) {
                double* place = sum + (i + k / 2) * b_columns + j + k % 2 * lanes;
                hn::StoreU(hn::Add(tile[k], hn::LoadU(d, place)), d, place);
            }
        }
    }
}

void add_product(const double* a, std::size_t a_columns, const double* b, std::size_t b_columns,
                 std::size_t rows, bool lower_only, double* sum) {
    std::vector<double> packed_a(std::min(block_rows, rows) * a_columns);
    for (std::size_t first = 0; first < rows; first += block_rows) {
        add_block(a + first * a_columns, a_columns, b + first * b_columns, b_columns,
                  std::min(block_rows, rows - first), lower_only, sum, packed_a.data());
    }
}

} // namespace
} // namespace rostrum::vectors::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rostrum::vectors {

HWY_EXPORT(add_product);

void add_product(const double* a, std::size_t a_columns, const double* b, std::size_t b_columns,
                 std::size_t rows, bool lower_only, double* sum) {
    HWY_DYNAMIC_DISPATCH(add_product)(a, a_columns, b, b_columns, rows, lower_only, sum);
}

} // namespace rostrum::vectors
#endif
