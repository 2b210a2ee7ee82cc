#include "kit/layers/lstm.hpp"

#include "kit/layers/layers.hpp"
#include "kit/layers/lstm_layer.hpp"
#include "kit/training/runtime.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

namespace rostrum::generators {
namespace {

std::int64_t directions_of(const LstmShape& shape) {
    return shape.bidirectional ? 2 : 1;
}

/// The given matrix, or zeros in its place. The kernel trusts these sizes.
torch::Tensor given_or_zero(const torch::Tensor& given, std::int64_t rows, std::int64_t columns,
                            const torch::TensorOptions& options) {
    if (!given.defined()) {
        return torch::zeros({rows, columns}, options);
    }
    TORCH_CHECK(given.dim() == 2 && given.size(0) == rows && given.size(1) == columns,
                "LSTM: an input is ", given.sizes(), ", not [", rows, ", ", columns, "]");
    return given.to(options.device(), options.dtype().toScalarType());
}

} // namespace

LstmImpl::LstmImpl(const LstmShape& shape) : shape_(shape) {
    TORCH_CHECK(shape.hidden % 16 == 0 && shape.features % 2 == 0 && shape.context % 2 == 0,
                "LSTM: the hidden width must be a multiple of 16, and the other widths even");
    const std::int64_t hidden = shape.hidden;
    const double bound = 1 / std::sqrt(static_cast<double>(hidden));
    for (std::int64_t index = 0; index < shape.layers * directions_of(shape); ++index) {
        const bool first = index < directions_of(shape);
        const auto add = [&](const std::string& name, const torch::Tensor& values) {
            return values.numel() == 0 ? register_buffer(name + std::to_string(index), values)
                                       : register_parameter(name + std::to_string(index), values);
        };
        const std::int64_t features = first ? shape.features : directions_of(shape) * hidden;
        const auto from = [&](std::int64_t inputs) {
            return torch::empty({4 * hidden, inputs}).uniform_(-bound, bound);
        };
        // Symbols and lower layers start louder than usual. Otherwise so little of the input
        // reaches the top that
        // the first hundreds of steps learn next to nothing.
        weights_.push_back(
            {.table = add("table",
                          torch::empty({first ? shape.symbols : 0, 4 * hidden}).uniform_(-2, 2)),
             .context = add("context", from(first ? shape.context : 0)),
             .features = add("features", from(features) * (first ? 1 : 3)),
             .recurrent = add("recurrent", from(hidden)),
             .bias = add("bias", torch::zeros(4 * hidden))});
    }
}

torch::Tensor LstmImpl::forward(const LstmInput& input) {
    TORCH_CHECK(!input.lengths.empty() && std::ranges::min(input.lengths) > 0,
                "LSTM: an empty batch or sequence");
    const torch::TensorOptions options = weights_.front().bias.options();
    const auto sequences = static_cast<std::int64_t>(input.lengths.size());
    const std::int64_t rows = std::reduce(input.lengths.begin(), input.lengths.end());
    const std::int64_t state_width = 2 * shape_.hidden;
    if (input.symbols.defined()) {
        TORCH_CHECK(input.symbols.max().item<std::int64_t>() < shape_.symbols,
                    "LSTM: a symbol is out of range");
    }

    const torch::Tensor states =
        given_or_zero(input.state, sequences, std::ssize(weights_) * state_width, options);
    LstmInput layer{.lengths = input.lengths,
                    .symbols = given_or_zero(input.symbols, rows,
                                             input.symbols.defined() ? input.symbols.size(1) : 0,
                                             options.dtype(torch::kInt)),
                    .features = given_or_zero(input.features, rows, shape_.features, options),
                    .context = given_or_zero(input.context, sequences, shape_.context, options)};
    std::vector<torch::Tensor> outputs;
    for (std::int64_t index = 0; const LstmWeights& weights : weights_) {
        layer.state = states.narrow(1, index++ * state_width, state_width);
        const bool reverse = !outputs.empty();
        outputs.push_back(use_kernels(weights.bias)
                              ? fused_lstm_layer(weights, layer, reverse)
                              : plain_lstm_layer(weights, layer, reverse).first);
        if (std::ssize(outputs) == directions_of(shape_)) {
            layer.features = drop(reverse ? torch::cat(outputs, 1) : outputs.front(),
                                  is_training() ? shape_.dropout : 0);
            layer.symbols = layer.symbols.narrow(1, 0, 0);
            layer.context = torch::empty({sequences, 0}, options);
            outputs.clear();
        }
    }
    return layer.features;
}

std::vector<torch::Tensor> LstmImpl::matrices() const {
    std::vector<torch::Tensor> all;
    for (const LstmWeights& weights : weights_) {
        if (weights.features.numel() > 0) all.push_back(weights.features);
        all.push_back(weights.recurrent);
    }
    return all;
}

torch::Tensor LstmImpl::summary(const torch::Tensor& output,
                                const std::vector<std::int64_t>& lengths) const {
    const torch::Tensor counts = torch::tensor(lengths).to(output.device());
    const torch::Tensor ends = counts.cumsum(0);
    if (!shape_.bidirectional) {
        return output.index_select(0, ends - 1);
    }
    // As rows of one direction each, the forward output of step r is row 2r and the backward one
    // row 2r + 1.
    const torch::Tensor rows =
        torch::stack({2 * (ends - 1), (2 * (ends - counts)) + 1}, 1).flatten();
    return output.reshape({-1, shape_.hidden}).index_select(0, rows).view({counts.size(0), -1});
}

} // namespace rostrum::generators
