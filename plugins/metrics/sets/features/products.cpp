#include "products.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "features/products.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rostrum::feature_space::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void add_product(const double* a, const double* b, std::size_t rows, std::size_t columns,
                 bool lower_only, double* sum) {
    const hn::CappedTag<double, column_multiple / 2> d;
    constexpr std::size_t lanes = hn::MaxLanes(d);
    constexpr std::size_t height = lanes >= 8 ? 8 : 4; // what the registers hold
    for (std::size_t j = 0; j < columns; j += 2 * lanes) {
        for (std::size_t i = lower_only ? j - j % height : 0; i < columns; i += height) {
            std::array<hn::Vec<decltype(d)>, 2 * height> tile;
            const auto place = [&](std::size_t k) {
                return sum + (i + k / 2) * columns + j + k % 2 * lanes;
            };
#pragma GCC unroll 16
            for (std::size_t k = 0; k < tile.size(); ++k) tile[k] = hn::LoadU(d, place(k));
            for (std::size_t at = 0; at < rows * columns; at += columns) {
#pragma GCC unroll 16
                for (std::size_t k = 0; k < tile.size(); ++k) {
                    tile[k] = hn::MulAdd(hn::Set(d, a[at + i + k / 2]),
                                         hn::LoadU(d, b + at + j + k % 2 * lanes), tile[k]);
                }
            }
#pragma GCC unroll 16
            for (std::size_t k = 0; k < tile.size(); ++k) hn::StoreU(tile[k], d, place(k));
        }
    }
}

} // namespace
} // namespace rostrum::feature_space::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rostrum::feature_space {

HWY_EXPORT(add_product);

void add_product(const double* a, const double* b, std::size_t rows, std::size_t columns,
                 bool lower_only, double* sum) {
    HWY_DYNAMIC_DISPATCH(add_product)(a, b, rows, columns, lower_only, sum);
}

} // namespace rostrum::feature_space
#endif
