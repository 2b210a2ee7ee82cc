#pragma once

#include "kit/layers/lstm.hpp"

#include <utility>

// Two ways to compute one direction of one LSTM layer. In both, every tensor of the input is
// defined, with width 0 where the layer lacks it, and the state is that layer's and direction's
// alone.

namespace rostrum::generators {

/// Runs a layer by our bf16 kernel, on the CPU. Returns the output, [rows, hidden].
torch::Tensor fused_lstm_layer(const LstmWeights& weights, const LstmInput& input, bool reverse);

/// By ATen, on any device. Returns the output and the state after the longest sequence's last step.
std::pair<torch::Tensor, torch::Tensor> plain_lstm_layer(const LstmWeights& weights,
                                                         const LstmInput& input, bool reverse);

} // namespace rostrum::generators
