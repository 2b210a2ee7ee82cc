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

/// How one size of a `TokenLstm` is trained.
struct TokenRecipe {
    std::int64_t hidden = 0;
    std::int64_t layers = 0;
    double dropout = 0;
    std::size_t batch = 0;  ///< Sequences a step
    std::size_t length = 0; ///< The most tokens in one
    std::int64_t steps = 0;
    AdamOptions adam{};
    /// Plain Adam at a constant rate. Otherwise Muon, `warm_cosine` and a moving average of the
    /// weights.
    bool published = false;
};

/// A network of the recipe's size on the runtime's device, which reads `hints` symbols besides the
/// tokens.
TokenLstm make_token_lstm(const TokenRecipe& recipe, int vocabulary, int hints,
                          const Runtime& runtime);

/// Trains on the batches that `draw` makes. Returns `train_network`'s figures, with `valid_nll` if
/// there are held-out batches. That figure takes them all; the checks during training take an even
/// sample.
Value train_token_lstm(const TrainJob& job, const NeuralParams& params, const TokenRecipe& recipe,
                       TokenLstm& network, const std::function<TokenBatch(const Step&)>& draw,
                       std::span<const TokenBatch> held_out);

/// The batch of `held_out` to add the next sequence to, which is a new one when the last is full.
TokenBatch& open_batch(std::vector<TokenBatch>& held_out);

} // namespace rostrum::generators
