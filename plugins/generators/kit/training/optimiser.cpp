#include "kit/training/optimiser.hpp"

#include "kit/layers/layers.hpp"
#include "kit/training/runtime.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

namespace rostrum::generators {
namespace {

/// Brings all singular values near 1, by Newton-Schulz iteration.
torch::Tensor orthogonalised(const torch::Tensor& matrix) {
    const bool tall = matrix.size(0) > matrix.size(1);
    torch::Tensor x =
        (matrix / (matrix.norm() + 1e-7)).to(matrix.is_cuda() ? torch::kBFloat16 : torch::kFloat);
    for (int iteration = 0; iteration < 5; ++iteration) {
        const torch::Tensor gram = tall ? product(x.t(), x) : product(x, x.t());
        const torch::Tensor factor = product(gram, gram).mul_(2.0315).sub_(gram, 4.775);
        factor.diagonal().add_(3.4445);
        x = tall ? product(x, factor) : product(factor, x);
    }
    return x;
}

} // namespace

Optimiser::Optimiser(std::vector<torch::Tensor> parameters, const AdamOptions& options,
                     const std::vector<torch::Tensor>& hidden_matrices)
    : parameters_(std::move(parameters)), options_(options) {
    for (const torch::Tensor& parameter : parameters_) {
        means_.push_back(torch::zeros_like(parameter));
        squares_.push_back(torch::zeros_like(parameter));
        updates_.push_back(torch::zeros({}, parameter.options().dtype(torch::kFloat)));
        by_muon_.push_back(std::ranges::any_of(hidden_matrices, [&](const torch::Tensor& matrix) {
            return matrix.is_same(parameter);
        }));
    }
}

double Optimiser::minimise(const torch::Tensor& loss, double rate_scale) {
    // Reading the loss waits for a GPU, so the way back is queued first.
    const auto gradients = torch::autograd::grad({loss}, parameters_, {}, /*retain_graph=*/false,
                                                 /*create_graph=*/false, /*allow_unused=*/true);
    const auto value = loss.item<double>();
    return std::isfinite(value) && apply(gradients, rate_scale)
               ? value
               : std::numeric_limits<double>::quiet_NaN();
}

bool Optimiser::apply(std::vector<torch::Tensor> gradients, double rate_scale) {
    check_interrupt();
    const torch::NoGradGuard no_gradients;
    std::vector<torch::Tensor> reached;
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
        torch::Tensor& gradient = gradients[i];
        const torch::Tensor& parameter = parameters_[i];
        if (!gradient.defined()) continue;
        // Fused Adam needs a gradient laid out as its parameter is, and a view's norm is slow.
        if (gradient.strides() != parameter.strides() || gradient.dtype() != parameter.dtype())
            gradient = torch::empty_like(parameter).copy_(gradient);
        reached.push_back(gradient);
    }
    const auto norm = torch::stack(at::_foreach_norm(reached)).norm().item<double>();
    if (!std::isfinite(norm)) {
        return false;
    }
    const double divisor = options_.clip > 0 ? std::max(norm / options_.clip, 1.0) : 1;
    const double rate = options_.rate * rate_scale;
    step_adam(gradients, rate, divisor, false);
    step_adam(gradients, rate, divisor, true);
    std::vector<std::size_t> matrices;
    std::vector<std::int64_t> costs;
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
        if (!by_muon_[i] || !gradients[i].defined()) continue;
        matrices.push_back(i);
        costs.push_back(parameters_[i].numel() * std::ranges::min(parameters_[i].sizes()));
    }
    // Threads take whole matrices if there are enough to go round, and otherwise share each.
    const bool whole = use_kernels(parameters_.front()) && matrices.size() >= 2 * free_threads();
    const auto hands = deal_to_threads(costs, whole ? free_threads() : 1);
    in_parallel(hands.size(), [&](std::size_t hand) {
        for (const std::size_t i : hands[hand])
            step_muon(matrices[i], gradients[matrices[i]] / divisor, rate);
    });
    return true;
}

void Optimiser::step_adam(const std::vector<torch::Tensor>& gradients, double rate, double divisor,
                          bool decays) {
    std::vector<torch::Tensor> parameters;
    std::vector<torch::Tensor> slopes;
    std::vector<torch::Tensor> means;
    std::vector<torch::Tensor> squares;
    std::vector<torch::Tensor> updates;
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
        const torch::Tensor& parameter = parameters_[i];
        if (by_muon_[i] || !gradients[i].defined() || (parameter.dim() > 1) != decays) continue;
        parameters.push_back(parameter);
        slopes.push_back(gradients[i]);
        means.push_back(means_[i]);
        squares.push_back(squares_[i]);
        updates.push_back(updates_[i]);
    }
    if (parameters.empty()) return;
    if (divisor != 1) slopes = at::_foreach_div(slopes, divisor);
    at::_foreach_add_(updates, 1);
    at::_fused_adamw_(parameters, slopes, means, squares, {}, updates, rate, options_.beta1,
                      options_.beta2, decays ? options_.weight_decay : 0, /*eps=*/1e-8,
                      /*amsgrad=*/false, /*maximize=*/false);
}

void Optimiser::step_muon(std::size_t index, const torch::Tensor& gradient, double rate) {
    const torch::NoGradGuard no_gradients;
    const torch::Tensor& matrix = parameters_[index];
    const double momentum = options_.muon_momentum;
    means_[index].lerp_(gradient, 1 - momentum);
    const double size = 0.2 * std::sqrt(static_cast<double>(std::ranges::max(matrix.sizes())));
    matrix.mul_(1 - (rate * options_.weight_decay));
    matrix.sub_(orthogonalised(gradient.lerp(means_[index], momentum)), rate * size);
}

std::vector<torch::Tensor> Optimiser::state() const {
    std::vector<torch::Tensor> all = means_;
    all.insert(all.end(), squares_.begin(), squares_.end());
    all.insert(all.end(), updates_.begin(), updates_.end());
    return all;
}

double warm_cosine(double progress, double warm_up, double floor) {
    if (progress < warm_up) {
        return std::lerp(floor, 1.0, progress / warm_up);
    }
    const double fallen = std::min((progress - warm_up) / (1 - warm_up), 1.0);
    return std::lerp(floor, 1.0, (1 + std::cos(std::numbers::pi * fallen)) / 2);
}

} // namespace rostrum::generators
