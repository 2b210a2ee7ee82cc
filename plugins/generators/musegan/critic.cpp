#include "musegan/critic.hpp"

#include "kit/layers/layers.hpp"
#include "musegan/patches.hpp"
#include "musegan/windows.hpp"

#include <cmath>

namespace rostrum::generators::musegan {
namespace {

/// Writes `numbers` times the slope of the units with these outputs to `result`, which may be
/// either.
torch::Tensor times_slopes(const torch::Tensor& numbers, const torch::Tensor& outputs,
                           torch::Tensor result) {
    return at::leaky_relu_backward_out(result, numbers, outputs, leak, /*self_is_result=*/true);
}

} // namespace

CriticImpl::CriticImpl(std::vector<Layer> layers, std::int64_t channels, bool is_sparse)
    : layers_(std::move(layers)), is_sparse_(is_sparse) {
    layers_.push_back({.channels = 1});
    for (const Layer& layer : layers_) {
        const std::int64_t inputs = channels * layer.kernel;
        const std::string index = std::to_string(matrices_.size());
        matrices_.push_back(register_parameter(
            "matrix" + index, torch::randn({layer.channels, inputs}) / std::sqrt(inputs)));
        biases_.push_back(register_parameter("bias" + index, torch::zeros(layer.channels)));
        channels = layer.channels;
    }
}

torch::Tensor CriticImpl::first_sums(const torch::Tensor& view) const {
    torch::Tensor sums = view.new_empty({view.size(0) * view.size(1), layers_[0].channels});
    Patches(view, is_sparse_).multiply(matrices_[0], biases_[0], sums);
    return sums;
}

CriticImpl::Tensors CriticImpl::activate(const torch::Tensor& sums) const {
    Tensors outputs{sums};
    for (std::size_t index = 1; index < layers_.size(); ++index) {
        const torch::Tensor windows =
            gather_windows(torch::leaky_relu_(outputs.back(), leak), layers_[index]);
        outputs.push_back(dense(windows, matrices_[index], biases_[index]));
    }
    return outputs;
}

CriticImpl::Tensors CriticImpl::descend(const Tensors& outputs,
                                        const torch::Tensor& d_scores) const {
    Tensors d_sums(outputs.size());
    d_sums.back() = d_scores;
    for (std::size_t index = layers_.size() - 1; index > 0; --index) {
        const torch::Tensor d_outputs =
            scatter_windows(product(d_sums[index], matrices_[index]), layers_[index]);
        d_sums[index - 1] = times_slopes(d_outputs, outputs[index - 1], d_outputs);
    }
    return d_sums;
}

torch::Tensor CriticImpl::forward(const torch::Tensor& view) const {
    const torch::NoGradGuard by_hand;
    return activate(first_sums(view)).back().flatten();
}

torch::Tensor CriticImpl::view_gradient(const torch::Tensor& view, double weight) const {
    const torch::NoGradGuard by_hand;
    const Tensors outputs = activate(first_sums(view));
    const torch::Tensor d_scores =
        torch::full_like(outputs.back(), weight / static_cast<double>(view.size(0)));
    return product(descend(outputs, d_scores).front(), matrices_[0]).view(view.sizes());
}

CriticLoss CriticImpl::loss(const torch::Tensor& real, const torch::Tensor& fake,
                            const torch::Tensor& real_share) const {
    const torch::NoGradGuard by_hand;
    const std::int64_t phrases = real.size(0);
    const auto count = static_cast<double>(phrases);
    // The rows of every layer are those of the real phrases, the generated and the mixed ones.
    const auto third = [](const torch::Tensor& rows, int which) { return rows.chunk(3)[which]; };
    const auto by_phrase = [&](const torch::Tensor& rows) { return rows.view({phrases, -1}); };

    const std::array inputs{Patches(real, is_sparse_), Patches(fake, is_sparse_)};
    const torch::Tensor sums = real.new_empty({3 * phrases * real.size(1), layers_[0].channels});
    for (const int which : {0, 1})
        inputs.at(which).multiply(matrices_[0], biases_[0], third(sums, which));
    // The first layer is linear, so mixing its sums is mixing the rolls.
    torch::Tensor mixed = by_phrase(third(sums, 2));
    torch::lerp_out(mixed, by_phrase(third(sums, 1)), by_phrase(third(sums, 0)),
                    real_share.unsqueeze(1));
    const Tensors outputs = activate(sums);
    const Tensors d_sums =
        descend(outputs, torch::tensor({-1 / count, 1 / count, 1.0}, real.options())
                             .repeat_interleave(phrases)
                             .unsqueeze(1));
    const torch::Tensor distance = (third(outputs.back(), 0) - third(outputs.back(), 1)).mean();

    // Patches do not overlap, and |g W|^2 = g (W W') g', so nothing as large as a roll is formed.
    const torch::Tensor slopes = third(d_sums[0], 2);
    torch::Tensor tangent = product(slopes, matrices_[0].mm(matrices_[0].t()));
    const torch::Tensor norms =
        (by_phrase(tangent * slopes).sum(1, /*keepdim=*/true).clamp_min(0) + 1e-8).sqrt();
    const torch::Tensor pull = 2 * penalty_weight / count * (norms - 1) / norms;
    by_phrase(tangent).mul_(pull);

    CriticLoss loss{distance, (norms - 1).square().mean(), {}};
    for (std::size_t index = 0; index < layers_.size(); ++index) {
        if (index == 0) {
            loss.gradients.push_back(
                product((by_phrase(slopes) * pull).view_as(slopes).t(), slopes).mm(matrices_[0]) +
                inputs[0].matrix_gradient(third(d_sums[0], 0)) +
                inputs[1].matrix_gradient(third(d_sums[0], 1)));
        } else {
            // The penalty's gradient climbs the layers, and takes the place of the mixed outputs.
            const torch::Tensor below = third(outputs[index - 1], 2);
            tangent = product(gather_windows(times_slopes(tangent, below, below), layers_[index]),
                              matrices_[index].t());
            loss.gradients.push_back(
                product(d_sums[index].t(), gather_windows(outputs[index - 1], layers_[index])));
        }
        loss.gradients.push_back(d_sums[index].slice(0, 0, d_sums[index].size(0) / 3 * 2).sum(0));
    }
    return loss;
}

} // namespace rostrum::generators::musegan
