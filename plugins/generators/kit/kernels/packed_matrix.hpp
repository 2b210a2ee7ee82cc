#pragma once

#include "kit/kernels/vector_math.hpp"

#include <hwy/aligned_allocator.h>

#include <cstddef>

namespace rostrum::generators {

/// A weight matrix laid out once for many bf16 products with fp32 sums. It costs nothing a call,
/// whatever the shape, and a row's result does not depend on the other rows. Runs on the calling
/// thread.
class PackedMatrix {
public:
    PackedMatrix() = default;
    /// The weight from input i to output o is `weights[o * output_stride + i * input_stride]`. One
    /// stride is 1.
    PackedMatrix(const float* weights, std::size_t outputs, std::size_t inputs,
                 std::size_t output_stride, std::size_t input_stride);

    [[nodiscard]] std::size_t outputs() const { return outputs_; }
    [[nodiscard]] std::size_t inputs() const { return inputs_; }

    /// y[r] += W x[r] for `rows` rows, `x_stride` and `y_stride` elements apart. `inputs()` must be
    /// even.
    void accumulate(const Bf16* x, std::size_t x_stride, std::size_t rows, float* y,
                    std::size_t y_stride) const;

private:
    std::size_t outputs_ = 0;
    std::size_t inputs_ = 0;
    hwy::AlignedFreeUniquePtr<Bf16[]> panels_;
};

/// gradient[o * inputs + i] += sum over r of dy[r * outputs + o] * x[r * inputs + i]: a linear
/// layer's weight gradient.
void accumulate_outer(const Bf16* dy, std::size_t outputs, const Bf16* x, std::size_t inputs,
                      std::size_t rows, float* gradient);

} // namespace rostrum::generators
