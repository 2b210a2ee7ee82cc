#pragma once

#include "kit/torch.hpp"

#include <cstdint>

/// Operations for networks that have no sequences, and so no `Pass`.
namespace rostrum::generators {

/// Computes x W' + b for x [rows, inputs], with first derivatives. The bias may be undefined.
/// Unlike ATen's, it does not slow down when the number of rows changes at every step.
torch::Tensor dense(const torch::Tensor& x, const torch::Tensor& weight, const torch::Tensor& bias);

inline torch::Tensor dense(const torch::Tensor& x, const torch::nn::Linear& layer) {
    return dense(x, layer->weight, layer->bias);
}

/// Dropout that stores no mask. The caller passes a rate of 0 outside training.
torch::Tensor drop(const torch::Tensor& x, double rate);

/// `left.mm(right)`, without derivatives. Either may be a transposed view.
torch::Tensor product(const torch::Tensor& left, const torch::Tensor& right);

/// Draws a seed for a `Pass` from LibTorch's generator.
std::uint64_t draw_seed();

} // namespace rostrum::generators
