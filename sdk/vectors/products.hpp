#pragma once

#include <cstddef>

namespace rostrum::vectors {

/// The matrices of `add_product` have a multiple of this many columns.
inline constexpr std::size_t column_multiple = 16;

/// Adds A'B to `sum`, for row-major A and B of as many `rows`. With `lower_only`, most entries
/// above the diagonal are passed over. Eigen would use the oldest instruction set; this uses the
/// processor's best.
void add_product(const double* a, std::size_t a_columns, const double* b, std::size_t b_columns,
                 std::size_t rows, bool lower_only, double* sum);

} // namespace rostrum::vectors
