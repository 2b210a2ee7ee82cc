#pragma once

#include "kit/kernels/packed_matrix.hpp"
#include "kit/torch.hpp"

namespace rostrum::generators {

/// Computes x W' + b for x [rows, inputs], with first derivatives; fp32 in and out, bf16 products
/// where `use_kernels`. Unlike ATen's, it does not slow down when the number of rows changes at
/// every step.
torch::Tensor dense(const torch::Tensor& x, const torch::Tensor& weight, const torch::Tensor& bias);

inline torch::Tensor dense(const torch::Tensor& x, const torch::nn::Linear& layer) {
    return dense(x, layer->weight, layer->bias);
}

/// Dropout that stores no mask. The caller passes a rate of 0 outside training.
torch::Tensor drop(const torch::Tensor& x, double rate);

/// A matrix [outputs, inputs] of CPU floats, packed. One of its strides is 1.
PackedMatrix pack(const torch::Tensor& weight);

} // namespace rostrum::generators
