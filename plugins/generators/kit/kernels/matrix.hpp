#pragma once

#include <hwy/aligned_allocator.h>

#include <cstddef>
#include <cstdint>

/// Matrix products of floats, on the calling thread. Each row on the left and each column on the
/// right is scaled to one length and rounded to 16-bit integers, whose products are summed exactly.
/// Every processor multiplies these at up to twice the rate of floats, and the error, about 0.03%,
/// is a tenth of bf16's. A row of the result depends on no other row of the left matrix.
namespace rostrum::generators {

/// A view of floats. One of the strides is 1.
struct Matrix {
    const float* data = nullptr;
    std::size_t rows = 0;
    std::size_t columns = 0;
    std::size_t row_stride = 0;
    std::size_t column_stride = 1;

    [[nodiscard]] Matrix transposed() const {
        return {data, columns, rows, column_stride, row_stride};
    }
    [[nodiscard]] Matrix some_rows(std::size_t first, std::size_t count) const {
        return {data + (first * row_stride), count, columns, row_stride, column_stride};
    }
    [[nodiscard]] Matrix some_columns(std::size_t first, std::size_t count) const {
        return {data + (first * column_stride), rows, count, row_stride, column_stride};
    }
};

/// Where a product goes, and the rows that it is added to, if any. A bias has the stride 0.
struct Product {
    float* data = nullptr;
    std::size_t stride = 0;
    const float* base = nullptr;
    std::size_t base_stride = 0;

    [[nodiscard]] static Product added_to(float* data, std::size_t stride) {
        return {data, stride, data, stride};
    }
    [[nodiscard]] Product from(std::size_t row, std::size_t column) const {
        return {data + (row * stride) + column, stride,
                base != nullptr ? base + (row * base_stride) + column : nullptr, base_stride};
    }
};

/// The right side of many products, rounded and laid out once.
class PackedMatrix {
public:
    /// The first row and column of a part are multiples of this.
    static constexpr std::size_t alignment = 32;

    /// A part has as many rows as the left matrix has columns.
    struct Part {
        std::size_t first_row = 0;
        std::size_t first_column = 0;
        std::size_t columns = 0;
    };

    enum class Range : std::uint8_t {
        any,
        /// No number lies beyond 1 or -1. How one is rounded then depends on no other.
        unit,
    };

    PackedMatrix() = default;
    explicit PackedMatrix(const Matrix& matrix) { pack(matrix); }

    /// Replaces the contents, in the same memory if they fit.
    void pack(const Matrix& matrix, Range range = Range::any);

    [[nodiscard]] std::size_t rows() const { return rows_; }
    [[nodiscard]] std::size_t columns() const { return columns_; }

    friend void multiply(const Matrix& left, const PackedMatrix& right, const Part& part,
                         const Product& product);

private:
    std::size_t rows_ = 0;
    std::size_t columns_ = 0;
    std::size_t capacity_ = 0;
    hwy::AlignedFreeUniquePtr<std::int32_t[]> words_;
    hwy::AlignedVector<float> scales_;
};

inline void multiply(const Matrix& left, const PackedMatrix& right, const Product& product) {
    multiply(left, right, {.columns = right.columns()}, product);
}

/// For a right side that is used once. It has at least one row.
void multiply(const Matrix& left, const Matrix& right, Product product);

} // namespace rostrum::generators
