// The operations that treat each row by itself.
#include "kit/layers/operation.hpp"

namespace rostrum::generators {
namespace {

constexpr std::size_t numbers_worth_a_thread = 1 << 16;

/// The kernel's output has the shape of `x`, which need not be a matrix.
void drop_shared(const torch::Tensor& x, Dropping dropping, const torch::Tensor& base,
                 const torch::Tensor& output) {
    share_out(static_cast<std::size_t>(x.numel()), numbers_worth_a_thread,
              [&](std::size_t first, std::size_t count) {
                  drop_out(numbers_of(x) + first, count, dropping.from(first),
                           base.defined() ? numbers_of(base) + first : nullptr,
                           numbers_of(output) + first);
              });
}

torch::Tensor column_sums(const Matrix& matrix) {
    torch::Tensor sums = torch::zeros(static_cast<std::int64_t>(matrix.columns));
    float* const to = numbers_of(sums);
    for (std::size_t row = 0; row < matrix.rows; ++row)
        add_to(matrix.data + (row * matrix.row_stride), matrix.columns, to);
    return sums;
}

} // namespace

torch::Tensor Pass::dense(const torch::Tensor& input, const Dense& layer) {
    const std::int64_t outputs = (layer.bias.defined() ? layer.bias : layer.weight).size(0);
    TORCH_CHECK(input.dim() == 2 && layer.weight.dim() == 2 && outputs <= layer.weight.size(0) &&
                    input.size(1) == layer.weight.size(1),
                "dense: the input is ", input.sizes(), ", but the weight ", layer.weight.sizes());
    if (!use_kernels(input) || input.numel() == 0 || outputs == 0) {
        check_interrupt();
        return torch::linear(input,
                             outputs < layer.weight.size(0) ? layer.weight.narrow(0, 0, outputs)
                                                            : layer.weight,
                             layer.bias);
    }
    const torch::Tensor x = as_floats(input);
    const torch::Tensor weight = as_floats(layer.weight);
    const torch::Tensor bias = layer.bias.defined() ? as_floats(layer.bias) : layer.bias;
    const auto count = static_cast<std::size_t>(outputs);
    const auto forth = Layouts::of(layouts_, weight, outputs, [&] {
        return PackedMatrix(matrix_of(weight).some_rows(0, count).transposed());
    });
    torch::Tensor y = blank(x.size(0), outputs);
    multiply_shared(matrix_of(x), *forth, {numbers_of(y), count, numbers_of(bias), 0});
    if (!is_recording()) return y;

    const auto way_back = [=, layouts = layouts_, has_bias = bias.defined()](
                              const torch::Tensor& gradient, const Tensors& saved) {
        const Matrix dy = matrix_of(gradient);
        const Matrix rows = matrix_of(saved[0]);
        Tensors found{{}, {}, has_bias ? column_sums(dy) : torch::Tensor()};
        if (saved[0].requires_grad()) {
            const auto back = Layouts::of(layouts, saved[1], -outputs, [&] {
                return PackedMatrix(matrix_of(saved[1]).some_rows(0, count));
            });
            found[0] = torch::empty(saved[0].sizes());
            multiply_shared(dy, *back, {numbers_of(found[0]), rows.columns});
        }
        if (saved[1].requires_grad()) {
            found[1] = outputs < saved[1].size(0) ? torch::zeros(saved[1].sizes())
                                                  : torch::empty(saved[1].sizes());
            multiply_shared(dy.transposed(), rows, {numbers_of(found[1]), rows.columns});
        }
        return found;
    };
    return record(y, {x, weight, bias}, {x, weight}, way_back);
}

torch::Tensor Pass::norm(const torch::Tensor& input, const Norm& layer) {
    TORCH_CHECK(input.dim() == 2 && input.size(1) == layer.gain.numel() &&
                    input.size(1) == layer.bias.numel(),
                "norm: the input is ", input.sizes(), ", but the gain ", layer.gain.sizes());
    if (!use_kernels(input))
        return torch::layer_norm(input, {input.size(1)}, layer.gain, layer.bias, norm_epsilon);
    const torch::Tensor x = as_floats(input);
    const torch::Tensor gain = as_floats(layer.gain);
    const torch::Tensor bias = as_floats(layer.bias);
    torch::Tensor y = blank(x.size(0), x.size(1));
    normalise({extent(x, 0), extent(x, 1), numbers_of(x), numbers_of(gain)}, numbers_of(bias),
              numbers_of(y));
    if (!is_recording()) return y;
    return record(y, {x, gain, bias}, {x, gain}, [](const torch::Tensor& dy, const Tensors& saved) {
        Tensors found{torch::empty(dy.sizes()), torch::zeros(dy.size(1)), torch::zeros(dy.size(1))};
        normalise_back({extent(dy, 0), extent(dy, 1), numbers_of(saved[0]), numbers_of(saved[1])},
                       numbers_of(dy), numbers_of(found[0]), numbers_of(found[1]),
                       numbers_of(found[2]));
        return found;
    });
}

torch::Tensor Pass::relu(const torch::Tensor& input) {
    if (!use_kernels(input) || input.dim() != 2) return torch::relu(input);
    const torch::Tensor x = as_floats(input);
    const auto count = static_cast<std::size_t>(x.numel());
    torch::Tensor y = blank(x.size(0), x.size(1));
    pass_where_positive(numbers_of(x), numbers_of(x), count, numbers_of(y));
    if (!is_recording()) return y;
    return record(y, {x}, {y}, [count](const torch::Tensor& dy, const Tensors& saved) {
        const torch::Tensor dx = torch::empty(dy.sizes());
        pass_where_positive(numbers_of(saved[0]), numbers_of(dy), count, numbers_of(dx));
        return Tensors{dx};
    });
}

torch::Tensor Pass::tanh(const torch::Tensor& input) {
    if (!use_kernels(input) || input.dim() != 2) return torch::tanh(input);
    const torch::Tensor x = as_floats(input);
    torch::Tensor y = blank(x.size(0), x.size(1));
    hyperbolic_tangents(numbers_of(x), static_cast<std::size_t>(x.numel()), numbers_of(y));
    if (!is_recording()) return y;
    return record(y, {x}, {y}, [](const torch::Tensor& dy, const Tensors& saved) {
        return Tensors{at::tanh_backward(dy, saved[0])};
    });
}

torch::Tensor Pass::drop(const torch::Tensor& x, double rate) {
    return seed_ && rate > 0 ? drop_onto({}, x, rate) : x;
}

torch::Tensor Pass::add(const torch::Tensor& x, const torch::Tensor& branch, double dropout) {
    TORCH_CHECK(x.sizes() == branch.sizes(), "add: ", x.sizes(), " and ", branch.sizes(),
                " differ");
    return drop_onto(x, branch, seed_ ? dropout : 0);
}

torch::Tensor Pass::drop_onto(const torch::Tensor& base, const torch::Tensor& input, double rate) {
    TORCH_CHECK(rate >= 0 && rate < 1, "dropout must be at least 0 and below 1, but is ", rate);
    if (!use_kernels(input)) {
        const torch::Tensor kept = torch::dropout(input, rate, /*train=*/true);
        return base.defined() ? base + kept : kept;
    }
    const Dropping dropping{static_cast<float>(rate), rate > 0 ? next_seed() : 0};
    const torch::Tensor x = as_floats(input);
    const torch::Tensor under = base.defined() ? as_floats(base) : base;
    torch::Tensor y = x.dim() == 2 ? blank(x.size(0), x.size(1)) : torch::empty(x.sizes());
    drop_shared(x, dropping, under, y);
    if (!is_recording()) return y;
    return record(y, {under, x}, {}, [dropping](const torch::Tensor& dy, const Tensors&) {
        if (dropping.rate == 0) return Tensors{dy, dy};
        const torch::Tensor dx = torch::empty(dy.sizes());
        drop_shared(dy, dropping, {}, dx);
        return Tensors{dy, dx};
    });
}

} // namespace rostrum::generators
