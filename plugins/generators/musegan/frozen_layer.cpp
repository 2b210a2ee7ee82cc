#include "musegan/frozen_layer.hpp"

namespace rostrum::generators::musegan {

Rows side_by_side(std::span<const float> left, std::span<const float> right, std::size_t count) {
    Rows rows;
    rows.reserve(left.size() + right.size());
    for (std::size_t row = 0; row < count; ++row) {
        for (const auto side : {left, right}) {
            const auto part = side.subspan(row * side.size() / count, side.size() / count);
            rows.insert(rows.end(), part.begin(), part.end());
        }
    }
    return rows;
}

FrozenLayer::FrozenLayer(const Folded& layer)
    : matrix_(Matrix{layer.matrix.const_data_ptr<float>(),
                     static_cast<std::size_t>(layer.matrix.size(0)),
                     static_cast<std::size_t>(layer.matrix.size(1)),
                     static_cast<std::size_t>(layer.matrix.stride(0))}),
      bias_(layer.bias.const_data_ptr<float>(),
            layer.bias.const_data_ptr<float>() + layer.bias.numel()),
      slope_(static_cast<float>(layer.slope)) {}

Rows FrozenLayer::operator()(std::span<const float> rows, std::span<const float> map) const {
    const std::size_t inputs = matrix_.rows();
    const std::size_t count = (rows.size() + map.size()) / inputs;
    const Rows joined = map.empty() ? Rows() : side_by_side(rows, map, count);
    Rows result(count * bias_.size());
    float* sums = result.data();
    multiply({map.empty() ? rows.data() : joined.data(), count, inputs, inputs}, matrix_,
             {sums, bias_.size(), bias_.data(), 0});
    if (const float slope = slope_; slope < 1) {
#pragma omp simd
        for (std::size_t i = 0; i < result.size(); ++i) {
            const float leaked = slope * sums[i];
            sums[i] = sums[i] > leaked ? sums[i] : leaked;
        }
    }
    return result;
}

} // namespace rostrum::generators::musegan
