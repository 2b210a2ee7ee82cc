#pragma once

#include "kit/torch.hpp"

#include <cstdint>
#include <vector>

namespace rostrum::generators {

struct LstmShape {
    std::int64_t symbols = 0;  ///< Width of the one-hot (or several-hot) input
    std::int64_t features = 0; ///< Width of the dense input
    std::int64_t context = 0;  ///< Width of an input that is constant along a sequence
    std::int64_t hidden = 128; ///< A multiple of 16
    std::int64_t layers = 1;
    bool bidirectional = false;
    double dropout = 0; ///< On every layer's output, the last included
};

/// Sequences laid end to end, without padding: a row for each step. Leave undefined what the shape
/// lacks.
struct LstmInput {
    std::vector<std::int64_t> lengths{}; ///< Each at least 1, in any order
    /// [rows, k] of int32 says which inputs are hot, with -1 for none. A row costs k look-ups.
    torch::Tensor symbols{};
    torch::Tensor features{}; ///< [rows, features]
    torch::Tensor context{};  ///< [sequences, context]
    /// [sequences, layers * directions * 2 * hidden] holds each one's first h, then c. It defaults
    /// to 0.
    torch::Tensor state{};
};

/// One direction of one layer. Gates are in the order input, forget, candidate, output.
struct LstmWeights {
    torch::Tensor table;     ///< [symbols, 4 hidden]; empty above the first layer
    torch::Tensor context;   ///< [4 hidden, context]; likewise
    torch::Tensor features;  ///< [4 hidden, features]
    torch::Tensor recurrent; ///< [4 hidden, hidden]
    torch::Tensor bias;      ///< [4 hidden]
};

/// The weights of an LSTM, which `Pass::lstm` runs.
class LstmImpl : public torch::nn::Module {
public:
    explicit LstmImpl(const LstmShape& shape);

    /// The top layer's output, [rows, directions * hidden], from a pass of its own.
    torch::Tensor forward(const LstmInput& input);

    [[nodiscard]] const LstmShape& shape() const { return shape_; }
    /// The weights that suit Muon.
    [[nodiscard]] std::vector<torch::Tensor> matrices() const;
    /// Layer after layer, the forward direction before the backward.
    [[nodiscard]] const std::vector<LstmWeights>& weights() const { return weights_; }

private:
    LstmShape shape_;
    std::vector<LstmWeights> weights_;
};
TORCH_MODULE(Lstm);

} // namespace rostrum::generators
