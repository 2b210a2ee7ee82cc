#include "kit/layers/token_lstm.hpp"

#include "kit/layers/layers.hpp"

#include <algorithm>

namespace rostrum::generators {
namespace {

constexpr std::size_t rows_in_held_out_batch = 8192;
constexpr std::size_t batches_in_a_check = 8;

/// Scores an even spread of `count` batches, or as many of those as time allows.
NllSum sum_nll(TokenLstm& network, std::span<const TokenBatch> held_out, std::size_t count,
               const ForEachBatch& batches) {
    NllSum sum;
    batches(count, [&](std::size_t index) {
        const TokenBatch& batch = held_out[index * held_out.size() / count];
        sum.nats += total_nll(network(batch), batch).item<double>();
        sum.tokens += batch.targets.size();
    });
    return sum;
}

} // namespace

void TokenBatch::add(std::span<const Token> tokens, const std::function<Token(std::size_t)>& hint) {
    lengths.push_back(std::ssize(tokens));
    for (std::size_t position = 0; position < tokens.size(); ++position) {
        symbols.push_back(position == 0 ? no_token : tokens[position - 1]);
        symbols.push_back(hint ? hint(position) : no_token);
        targets.push_back(tokens[position]);
    }
}

TokenBatch& open_batch(std::vector<TokenBatch>& held_out) {
    check_interrupt();
    if (held_out.empty() || held_out.back().targets.size() >= rows_in_held_out_batch) {
        held_out.emplace_back();
    }
    return held_out.back();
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

TokenLstm make_token_lstm(const TokenRecipe& recipe, int vocabulary, int hints,
                          const Runtime& runtime) {
    TokenLstm network(LstmShape{.symbols = vocabulary + hints,
                                .hidden = recipe.hidden,
                                .layers = recipe.layers,
                                .dropout = recipe.dropout},
                      vocabulary);
    network->to(runtime.device());
    return network;
}

Value train_token_lstm(const TrainJob& job, const NeuralParams& params, const TokenRecipe& recipe,
                       TokenLstm& network, const std::function<TokenBatch(const Step&)>& draw,
                       std::span<const TokenBatch> held_out) {
    network->start_from_frequencies(draw({}));
    Optimiser optimiser(network->parameters(), recipe.adam,
                        recipe.published ? std::vector<torch::Tensor>{}
                                         : network->lstm->matrices());
    Phase phase{.steps = recipe.steps,
                .optimisers = {&optimiser},
                .averaging = recipe.published ? 0 : 0.99};
    phase.update = [&](const Step& step) {
        const TokenBatch batch = draw(step);
        return optimiser.minimise(total_nll(network(batch), batch) / std::ssize(batch.targets),
                                  recipe.published ? 1 : warm_cosine(step.progress));
    };
    if (held_out.empty()) return train_network(job, params, *network, {phase});
    phase.validate = [&](const ForEachBatch& batches) {
        return sum_nll(network, held_out, std::min(held_out.size(), batches_in_a_check), batches)
            .mean();
    };
    const auto score_all = [&](const ForEachBatch& batches) {
        return sum_nll(network, held_out, held_out.size(), batches).figures();
    };
    return train_network(job, params, *network, {phase},
                         {{.batches = held_out.size(), .run = score_all}});
}

} // namespace rostrum::generators
