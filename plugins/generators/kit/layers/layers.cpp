#include "kit/layers/layers.hpp"

#include "kit/training/runtime.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>

namespace rostrum::generators {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

std::size_t extent(const torch::Tensor& tensor, int dimension) {
    return static_cast<std::size_t>(tensor.size(dimension));
}

std::size_t thread_count() {
    return static_cast<std::size_t>(at::get_num_threads());
}

/// Gives each thread its number, its first row and its count of rows.
void share_rows(std::size_t rows,
                const std::function<void(std::size_t, std::size_t, std::size_t)>& work) {
    const std::size_t threads = thread_count();
    in_parallel(threads, [&](std::size_t thread) {
        const std::size_t first = rows * thread / threads;
        work(thread, first, (rows * (thread + 1) / threads) - first);
    });
}

Bf16* bf16_data(const torch::Tensor& tensor) {
    return static_cast<Bf16*>(tensor.data_ptr());
}

/// y += x W'. Returns x as the product read it, in bf16.
torch::Tensor add_product(const torch::Tensor& x, const PackedMatrix& weights,
                          const torch::Tensor& y) {
    const torch::Tensor rounded = torch::empty(x.sizes(), torch::kBFloat16);
    const std::size_t inputs = weights.inputs();
    share_rows(extent(x, 0), [&](std::size_t /*thread*/, std::size_t first, std::size_t rows) {
        Bf16* operand = bf16_data(rounded) + (first * inputs);
        to_bf16(x.const_data_ptr<float>() + (first * inputs), rows * inputs, operand);
        weights.accumulate(operand, inputs, rows, y.data_ptr<float>() + (first * weights.outputs()),
                           weights.outputs());
    });
    return rounded;
}

struct Dense : torch::autograd::Function<Dense> {
    static torch::Tensor forward(AutogradContext* context, const torch::Tensor& x,
                                 const torch::Tensor& weight, const torch::Tensor& bias) {
        torch::Tensor y = torch::empty({x.size(0), weight.size(0)}).copy_(bias);
        context->save_for_backward({add_product(x.contiguous(), pack(weight), y), weight});
        return y;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const torch::Tensor& x = saved[0];
        const torch::Tensor& weight = saved[1];
        const torch::Tensor dx = torch::zeros(x.sizes());
        const torch::Tensor dy = add_product(gradients[0].contiguous(), pack(weight.t()), dx);

        const std::size_t outputs = extent(weight, 0);
        const std::size_t inputs = extent(weight, 1);
        const torch::Tensor parts =
            torch::zeros({at::get_num_threads(), weight.size(0), weight.size(1)});
        share_rows(extent(x, 0), [&](std::size_t thread, std::size_t first, std::size_t rows) {
            accumulate_outer(bf16_data(dy) + (first * outputs), outputs,
                             bf16_data(x) + (first * inputs), inputs, rows,
                             parts.data_ptr<float>() + (thread * outputs * inputs));
        });
        return {dx, parts.sum(0), gradients[0].sum(0)};
    }
};

struct Drop : torch::autograd::Function<Drop> {
    static torch::Tensor masked(const torch::Tensor& input, double rate, std::int64_t seed) {
        const torch::Tensor x = input.contiguous();
        torch::Tensor y = torch::empty_like(x);
        share_rows(static_cast<std::size_t>(x.numel()),
                   [&](std::size_t /*thread*/, std::size_t first, std::size_t count) {
                       drop_out(x.const_data_ptr<float>() + first, count, static_cast<float>(rate),
                                static_cast<std::uint32_t>(static_cast<std::size_t>(seed) + first),
                                y.data_ptr<float>() + first);
                   });
        return y;
    }

    static torch::Tensor forward(AutogradContext* context, const torch::Tensor& x, double rate) {
        const auto seed =
            torch::randint(std::numeric_limits<std::uint32_t>::max(), {}, torch::kLong)
                .item<std::int64_t>();
        context->saved_data["rate"] = rate;
        context->saved_data["seed"] = seed;
        return masked(x, rate, seed);
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        return {masked(gradients[0], context->saved_data["rate"].toDouble(),
                       context->saved_data["seed"].toInt()),
                {}};
    }
};

} // namespace

torch::Tensor dense(const torch::Tensor& x, const torch::Tensor& weight,
                    const torch::Tensor& bias) {
    check_interrupt();
    // The kernel reads numbers in pairs, along the inputs going forward and along the outputs going
    // back.
    if (!use_kernels(x) || weight.size(0) % 2 != 0 || weight.size(1) % 2 != 0) {
        return torch::linear(x, weight, bias);
    }
    TORCH_CHECK(x.dim() == 2 && x.size(1) == weight.size(1), "dense: input ", x.sizes(),
                ", weight ", weight.sizes());
    return Dense::apply(x.to(torch::kFloat), weight,
                        bias.defined() ? bias : torch::zeros(weight.size(0)));
}

torch::Tensor drop(const torch::Tensor& x, double rate) {
    if (rate <= 0) {
        return x;
    }
    return x.is_cpu() && x.scalar_type() == torch::kFloat ? Drop::apply(x, rate)
                                                          : torch::dropout(x, rate, true);
}

PackedMatrix pack(const torch::Tensor& weight) {
    return {weight.const_data_ptr<float>(), extent(weight, 0), extent(weight, 1),
            static_cast<std::size_t>(weight.stride(0)), static_cast<std::size_t>(weight.stride(1))};
}

} // namespace rostrum::generators
