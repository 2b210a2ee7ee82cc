#include "kit/layers/token_lstm.hpp"

#include "kit/layers/layers.hpp"

#include <algorithm>

namespace rostrum::generators {

void TokenBatch::add(std::span<const Token> tokens, const std::function<Token(std::size_t)>& hint) {
    lengths.push_back(std::ssize(tokens));
    for (std::size_t position = 0; position < tokens.size(); ++position) {
        symbols.push_back(position == 0 ? no_token : tokens[position - 1]);
        symbols.push_back(hint ? hint(position) : no_token);
        targets.push_back(tokens[position]);
    }
}

TokenLstmImpl::TokenLstmImpl(const LstmShape& shape, std::int64_t vocabulary)
    : lstm(register_module("lstm", Lstm(shape))),
      head(register_module("head", torch::nn::Linear(shape.hidden, vocabulary))) {
    // A hint that training seldom gives should then do little.
    lstm->weights().front().table.detach().slice(0, vocabulary).zero_();
}

torch::Tensor TokenLstmImpl::forward(const TokenBatch& batch, const torch::Tensor& context,
                                     const torch::Tensor& state) {
    return dense(lstm(LstmInput{.lengths = batch.lengths,
                                .symbols = torch::tensor(batch.symbols, torch::kInt).view({-1, 2}),
                                .context = context,
                                .state = state}),
                 head);
}

void TokenLstmImpl::start_from_frequencies(const TokenBatch& batch) {
    const torch::Tensor counts = torch::tensor(batch.targets).bincount({}, head->bias.size(0));
    head->bias.detach().copy_((counts + 0.5).log().log_softmax(0));
}

torch::Tensor total_nll(const torch::Tensor& logits, const TokenBatch& batch) {
    return torch::cross_entropy_loss(logits, torch::tensor(batch.targets).to(logits.device()), {},
                                     at::Reduction::Sum);
}

} // namespace rostrum::generators
