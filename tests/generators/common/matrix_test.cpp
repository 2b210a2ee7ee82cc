#include "generators/rig/instruction_sets.hpp"
#include "kit/kernels/matrix.hpp"

#include <rostrum/random.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace rostrum::generators {
namespace {

/// A matrix with unused numbers between its lines, which no product may read.
struct HeldMatrix {
    HeldMatrix(std::size_t rows, std::size_t columns, bool transposed, Random& random) {
        const std::size_t length = transposed ? rows : columns;
        const std::size_t lines = transposed ? columns : rows;
        numbers.assign(lines * (length + 3), NAN);
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            if (i % (length + 3) < length) numbers[i] = static_cast<float>(random.uniform() - 0.5);
        }
        view = {numbers.data(), lines, length, length + 3};
        if (transposed) view = view.transposed();
    }

    float& at(std::size_t row, std::size_t column) {
        return numbers[(row * view.row_stride) + (column * view.column_stride)];
    }

    std::vector<float> numbers;
    Matrix view;
};

TEST(MatrixProduct, IsRightAtAnySizeAndLayoutAndWritesNothingElse) {
    test::with_each_instruction_set([] {
        Random random(1);
        for (int round = 0; round < 60; ++round) {
            const std::size_t rows = 1 + random.below(round % 3 == 0 ? 110 : 14);
            const std::size_t depth = 1 + random.below(round % 7 == 0 ? 1100 : 70);
            const std::size_t columns = 1 + random.below(100);
            HeldMatrix left(rows, depth, random.below(2) == 0, random);
            HeldMatrix right(depth, columns, random.below(2) == 0, random);
            HeldMatrix bias(1, columns, false, random);
            // Rows and columns of very different sizes must each keep their own precision.
            for (std::size_t k = 0; k < depth; ++k) {
                left.at(0, k) *= 1e-8F;
                right.at(k, 0) *= 1e6F;
            }
            const bool biased = round % 2 == 0;
            HeldMatrix result(rows, columns, false, random);
            const Product product{result.numbers.data(), result.view.row_stride,
                                  biased ? bias.numbers.data() : nullptr, 0};
            if (round % 4 < 2) {
                multiply(left.view, PackedMatrix(right.view), product);
            } else {
                multiply(left.view, right.view, product);
            }
            for (std::size_t cell = 0; cell < rows * columns; ++cell) {
                const std::size_t row = cell / columns;
                const std::size_t column = cell % columns;
                double exact = biased ? bias.at(0, column) : 0;
                double left_squares = 0;
                double right_squares = 0;
                for (std::size_t k = 0; k < depth; ++k) {
                    exact += double{left.at(row, k)} * right.at(k, column);
                    left_squares += std::pow(left.at(row, k), 2);
                    right_squares += std::pow(right.at(k, column), 2);
                }
                ASSERT_NEAR(result.at(row, column), exact,
                            (1e-4 * std::sqrt(left_squares * right_squares)) + (biased ? 1e-7 : 0))
                    << rows << " x " << depth << " x " << columns;
            }
            EXPECT_EQ(std::ranges::count_if(result.numbers, [](float x) { return std::isnan(x); }),
                      3 * rows);
        }
    });
}

TEST(MatrixProduct, DoesNotOverflowAndKeepsZerosAndNaN) {
    test::with_each_instruction_set([] {
        for (const std::size_t depth : {1, 512, 5000}) {
            for (const auto range : {PackedMatrix::Range::any, PackedMatrix::Range::unit}) {
                std::vector<float> rows(3 * depth, -1);
                std::fill_n(&rows[depth], depth, 0.0F);
                rows.back() = NAN;
                PackedMatrix column;
                column.pack({rows.data(), depth, 1, 1}, range);
                std::vector<float> result(3);
                multiply({rows.data(), 3, depth, depth}, column, {result.data(), 1});
                EXPECT_NEAR(result[0] / static_cast<float>(depth), 1, 0.002);
                EXPECT_EQ(result[1], 0);
                EXPECT_TRUE(std::isnan(result[2]));
            }
        }
    });
}

} // namespace
} // namespace rostrum::generators
