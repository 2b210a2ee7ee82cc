#include "kit/layers/layers.hpp"

#include "kit/layers/operation.hpp"

#include <limits>

namespace rostrum::generators {

torch::Tensor dense(const torch::Tensor& x, const torch::Tensor& weight,
                    const torch::Tensor& bias) {
    return Pass().dense(x, Dense{weight, bias});
}

torch::Tensor drop(const torch::Tensor& x, double rate) {
    return rate > 0 ? Pass({}, {}, draw_seed()).drop(x, rate) : x;
}

torch::Tensor product(const torch::Tensor& left, const torch::Tensor& right) {
    const torch::NoGradGuard no_gradients;
    if (!use_kernels(left) || left.numel() == 0 || right.numel() == 0) return left.mm(right);
    TORCH_CHECK(left.dim() == 2 && right.dim() == 2 && left.size(1) == right.size(0),
                "product: ", left.sizes(), " times ", right.sizes());
    Tensors held;
    const auto view = [&](const torch::Tensor& x) {
        const bool transposed = !x.is_contiguous() && x.stride(0) == 1;
        const Matrix matrix = matrix_of(held.emplace_back(as_floats(transposed ? x.t() : x)));
        return transposed ? matrix.transposed() : matrix;
    };
    torch::Tensor result = torch::empty({left.size(0), right.size(1)});
    multiply_shared(view(left), view(right), {numbers_of(result), extent(result, 1)});
    return result;
}

std::uint64_t draw_seed() {
    return torch::randint(std::numeric_limits<std::uint32_t>::max(), {}, torch::kLong)
        .item<std::int64_t>();
}

} // namespace rostrum::generators
