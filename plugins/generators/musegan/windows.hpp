#pragma once

#include "kit/torch.hpp"
#include "musegan/config.hpp"

namespace rostrum::generators::musegan {

inline constexpr double leak = 0.2;

/// Maps [positions, channels] to [windows, kernel * channels]. It copies only where kernels
/// overlap.
inline torch::Tensor gather_windows(const torch::Tensor& rows, const Layer& layer) {
    const std::int64_t channels = rows.size(1);
    if (layer.stride == 0) return rows.view({-1, layer.kernel * channels});
    return rows.view({-1, layer.span * channels})
        .unfold(1, layer.kernel * channels, layer.stride * channels)
        .flatten(0, 1);
}

/// The transpose of `gather_windows`: overlapping windows add up.
inline torch::Tensor scatter_windows(const torch::Tensor& windows, const Layer& layer) {
    const std::int64_t channels = windows.size(1) / layer.kernel;
    if (layer.stride == 0) return windows.view({-1, channels});
    const torch::Tensor spans =
        windows.view({-1, (layer.span - layer.kernel) / layer.stride + 1, windows.size(1)});
    return at::unfold_backward(spans, {spans.size(0), layer.span * channels}, 1, windows.size(1),
                               layer.stride * channels)
        .view({-1, channels});
}

} // namespace rostrum::generators::musegan
