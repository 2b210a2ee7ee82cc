#pragma once

#include "kit/torch.hpp"

#include <utility>

/// The generator's operations that ATen would make in many passes. Each is one or two passes, with
/// its own gradient, on floats on the CPU, and plain ATen otherwise. Shapes are those of music.hpp.
namespace rostrum::generators::musegan {

/// Batch normalisation of [rows, channels], after which what is negative is multiplied by `slope`.
torch::Tensor normalise_and_rectify(const torch::Tensor& rows, torch::nn::BatchNorm1d& norm,
                                    double slope);

/// Blends each time's pitch logits with the result for the time before, by `shares` of [phrases,
/// times, tracks].
torch::Tensor hold_pitches(const torch::Tensor& logits, const torch::Tensor& shares);

/// The rolls and the chroma of pitches times compass times `gates`, which are [phrases, times,
/// tracks, steps]. If it rounds the pitches, their gradient passes as if it had not.
std::pair<torch::Tensor, torch::Tensor> articulate(const torch::Tensor& pitches,
                                                   const torch::Tensor& gates,
                                                   const torch::Tensor& compass,
                                                   bool rounds_pitches);

inline bool is_fused(const torch::Tensor& tensor) {
    return tensor.is_cpu() && tensor.scalar_type() == torch::kFloat;
}

} // namespace rostrum::generators::musegan
