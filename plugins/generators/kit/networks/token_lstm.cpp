#include "kit/networks/token_lstm.hpp"

namespace rostrum::generators {

TokenLstm::TokenLstm(const LstmShape& shape, std::int64_t vocabulary)
    : lstm_(add_lstm("lstm", shape)),
      head_(register_module("head", torch::nn::Linear(shape.hidden, vocabulary))) {
    // A cue that training seldom gives should then do little.
    lstm_->weights().front().table.detach().slice(0, vocabulary).zero_();
}

torch::Tensor TokenLstm::predict(Pass& pass, const torch::Tensor& context,
                                 const torch::Tensor& state) const {
    return pass.dense(pass.lstm(*lstm_, {}, context, state), head_);
}

void TokenLstm::start_from(std::span<const Example> batch) {
    std::vector<float> counts(static_cast<std::size_t>(head_->bias.size(0)), 0.5F);
    for (const Example& example : batch) {
        for (const Token target : example.targets) ++counts.at(static_cast<std::size_t>(target));
    }
    head_->bias.detach().copy_(torch::tensor(counts).log().log_softmax(0));
}

std::shared_ptr<SequenceNetwork> make_token_lstm(const LstmArchitecture& architecture,
                                                 const InputShape& inputs, double dropout) {
    return std::make_shared<TokenLstm>(
        LstmShape{.symbols = static_cast<std::int64_t>(inputs.symbols),
                  .hidden = architecture.width,
                  .layers = architecture.layers,
                  .dropout = dropout},
        inputs.vocabulary);
}

} // namespace rostrum::generators
