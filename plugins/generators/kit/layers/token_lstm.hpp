#pragma once

#include "kit/layers/lstm.hpp"
#include "kit/tokens/token.hpp"
#include "kit/training/training.hpp"

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace rostrum::generators {

/// Sequences laid end to end for teacher forcing.
struct TokenBatch {
    std::vector<std::int64_t> lengths;
    std::vector<std::int32_t> symbols; ///< Two a row: the token before, and a hint or `no_token`
    std::vector<std::int64_t> targets;

    void add(std::span<const Token> tokens,
             const std::function<Token(std::size_t position)>& hint = {});
};

/// An LSTM that predicts each token from those before it.
class TokenLstmImpl : public torch::nn::Module {
public:
    /// The shape's symbols are the tokens, followed by any hints.
    TokenLstmImpl(const LstmShape& shape, std::int64_t vocabulary);

    /// The logits of each row's target.
    torch::Tensor forward(const TokenBatch& batch, const torch::Tensor& context = {},
                          const torch::Tensor& state = {});

    /// Makes the untrained network predict the frequencies of this batch's tokens. Left to learn
    /// them, the LSTM drives its
    /// cells into saturation, and is slow to come back.
    void start_from_frequencies(const TokenBatch& batch);

    Lstm lstm;
    torch::nn::Linear head;
};
TORCH_MODULE(TokenLstm);

/// The targets' negative log-likelihood in nats, summed.
torch::Tensor total_nll(const torch::Tensor& logits, const TokenBatch& batch);

} // namespace rostrum::generators
