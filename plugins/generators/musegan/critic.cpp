#include "musegan/critic.hpp"

#include "kit/training/runtime.hpp"
#include "musegan/windows.hpp"

#include <cmath>

namespace rostrum::generators::musegan {
namespace {

torch::Tensor patch_rows(const torch::Tensor& rolls) {
    return rolls.reshape({rolls.size(0) * rolls.size(1), -1});
}

/// Sums and means of bf16 are taken in fp32.
torch::ScalarType wide_type(const torch::Tensor& tensor) {
    return at::promote_types(tensor.scalar_type(), torch::kFloat);
}

} // namespace

CriticImpl::CriticImpl(std::vector<Layer> layers, std::int64_t channels)
    : layers_(std::move(layers)) {
    layers_.push_back({.channels = 1});
    for (const Layer& layer : layers_) {
        const std::int64_t inputs = channels * layer.kernel;
        const std::string index = std::to_string(stack_.size());
        stack_.push_back(
            {register_parameter("matrix" + index,
                                torch::randn({layer.channels, inputs}) / std::sqrt(inputs)),
             register_parameter("bias" + index, torch::zeros(layer.channels))});
        channels = layer.channels;
    }
}

CriticImpl::Stack CriticImpl::cast(torch::ScalarType type) const {
    Stack stack;
    for (const auto& [matrix, bias] : stack_) stack.push_back({matrix.to(type), bias.to(type)});
    return stack;
}

std::vector<torch::Tensor> CriticImpl::activate(const torch::Tensor& sums,
                                                const Stack& stack) const {
    std::vector outputs{sums};
    for (std::size_t index = 1; index < stack.size(); ++index) {
        check_interrupt();
        const torch::Tensor windows =
            gather_windows(torch::leaky_relu_(outputs.back(), leak), layers_[index]);
        outputs.push_back(torch::linear(windows, stack[index].matrix, stack[index].bias));
    }
    return outputs;
}

torch::Tensor CriticImpl::forward(const torch::Tensor& rolls) const {
    const Stack stack = cast(rolls.scalar_type());
    return activate(torch::linear(patch_rows(rolls), stack[0].matrix, stack[0].bias), stack)
        .back()
        .flatten()
        .to(wide_type(rolls));
}

// The critic is piecewise linear, so its gradient is the transposed layers applied in turn, with
// each unit's slope as a constant. Written out like this, the penalty needs no second derivatives.
torch::Tensor CriticImpl::gradient_norms(const std::vector<torch::Tensor>& outputs,
                                         const Stack& stack) const {
    torch::Tensor gradient = torch::ones_like(outputs.back());
    for (std::size_t index = stack.size() - 1; index > 0; --index) {
        gradient = at::leaky_relu_backward(
            scatter_windows(gradient.mm(stack[index].matrix), layers_[index]), outputs[index - 1],
            leak, /*self_is_result=*/false);
    }
    // Patches do not overlap, and |g W|^2 = g (W W') g', so nothing as large as a roll is ever
    // formed.
    const torch::Tensor gram = stack_[0].matrix.mm(stack_[0].matrix.t()).to(gradient.scalar_type());
    const torch::Tensor squares =
        (gradient.mm(gram) * gradient).view({outputs.back().size(0), -1}).sum(1);
    return (squares.to(wide_type(squares)).clamp_min(0) + 1e-8).sqrt();
}

CriticLoss CriticImpl::loss(const torch::Tensor& real, const torch::Tensor& fake,
                            const torch::Tensor& real_share) const {
    const Stack stack = cast(real.scalar_type());
    const std::int64_t phrases = real.size(0);
    const torch::Tensor real_sums = torch::linear(patch_rows(real), stack[0].matrix, stack[0].bias);
    const torch::Tensor fake_sums = torch::linear(patch_rows(fake), stack[0].matrix, stack[0].bias);
    std::vector<torch::Tensor> mixed;
    {
        // The first layer is linear, so mixing its sums is mixing the rolls.
        const torch::NoGradGuard constant_slopes;
        const torch::Tensor sums =
            torch::lerp(fake_sums.view({phrases, -1}), real_sums.view({phrases, -1}),
                        real_share.to(real.scalar_type()).unsqueeze(1));
        mixed = activate(sums.view(real_sums.sizes()), stack);
    }
    const torch::Tensor scores = activate(torch::cat({real_sums, fake_sums}), stack)
                                     .back()
                                     .to(wide_type(real))
                                     .view({2, -1})
                                     .mean(1);
    return {.distance = scores[0] - scores[1],
            .penalty = (gradient_norms(mixed, stack) - 1).square().mean()};
}

} // namespace rostrum::generators::musegan
