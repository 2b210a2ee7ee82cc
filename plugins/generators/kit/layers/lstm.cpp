#include "kit/layers/lstm.hpp"

#include "kit/layers/layers.hpp"
#include "kit/layers/pass.hpp"

#include <cmath>
#include <string>

namespace rostrum::generators {
namespace {

std::int64_t directions_of(const LstmShape& shape) {
    return shape.bidirectional ? 2 : 1;
}

} // namespace

LstmImpl::LstmImpl(const LstmShape& shape) : shape_(shape) {
    TORCH_CHECK(shape.hidden > 0 && shape.hidden % 16 == 0 && shape.layers > 0,
                "LSTM: it needs a layer, and a width that is a multiple of 16");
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
        // reaches the top that the first hundreds of steps learn next to nothing.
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
    TokenBatch batch{.lengths = input.lengths};
    if (input.symbols.defined()) {
        const torch::Tensor symbols = input.symbols.to(torch::kCPU, torch::kInt).contiguous();
        const auto* first = symbols.const_data_ptr<std::int32_t>();
        batch.inputs.symbols.assign(first, first + symbols.numel());
    }
    const bool drops = is_training() && shape_.dropout > 0;
    return Pass(std::move(batch), {}, drops ? std::optional(draw_seed()) : std::nullopt)
        .lstm(*this, input.features, input.context, input.state);
}

std::vector<torch::Tensor> LstmImpl::matrices() const {
    std::vector<torch::Tensor> all;
    for (const LstmWeights& weights : weights_) {
        if (weights.features.numel() > 0) all.push_back(weights.features);
        all.push_back(weights.recurrent);
    }
    return all;
}

} // namespace rostrum::generators
