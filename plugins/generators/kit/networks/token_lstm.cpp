#include "kit/networks/token_lstm.hpp"

#include "kit/layers/lstm_decoder.hpp"
#include "kit/layers/token_lstm.hpp"

#include <numeric>

namespace rostrum::generators {
namespace {

TokenBatch batch_of(std::span<const Example> examples) {
    TokenBatch batch;
    for (const auto& [inputs, targets, first_position] : examples) {
        batch.lengths.push_back(std::ssize(targets));
        batch.symbols.insert(batch.symbols.end(), inputs.symbols.begin(), inputs.symbols.end());
        batch.targets.insert(batch.targets.end(), targets.begin(), targets.end());
    }
    return batch;
}

class CachedLstm final : public CachedNetwork {
public:
    CachedLstm(const TokenLstm& network, std::size_t rows)
        : conditions_{.symbol = [this](std::size_t, std::size_t) { return hints_[next_++]; }},
          decoder_(lstm_decoders(network->lstm, network->head,
                                 conditions_)(std::vector<std::size_t>(rows))) {}

    std::span<float> step(const Inputs& inputs) override {
        Tokens latest;
        hints_.clear();
        for (std::size_t row = 0; row < inputs.size(); ++row) {
            latest.push_back(inputs.symbols[2 * row]);
            hints_.push_back(inputs.symbols[(2 * row) + 1]);
        }
        next_ = 0;
        return decoder_->step(latest);
    }
    void keep(std::span<const std::size_t> rows) override { decoder_->keep(rows); }

private:
    Tokens hints_;
    std::size_t next_ = 0;
    LstmConditions conditions_;
    std::unique_ptr<Decoder> decoder_;
};

class FrozenLstm final : public FrozenNetwork {
public:
    explicit FrozenLstm(TokenLstm network) : network_(std::move(network)) {}

    double nll(const Example& example) const override {
        const torch::NoGradGuard no_gradients;
        const TokenBatch batch = batch_of({&example, 1});
        return total_nll(network_.ptr()->forward(batch), batch).item<double>();
    }
    std::unique_ptr<CachedNetwork> start(std::size_t rows, std::size_t) const override {
        return std::make_unique<CachedLstm>(network_, rows);
    }
    void suit(Batching& batching) const override { batching.rows = 48; }

private:
    TokenLstm network_;
};

class LstmNetwork final : public SequenceNetwork {
public:
    explicit LstmNetwork(TokenLstm network) : network_(std::move(network)) {
        register_module("lstm", network_->lstm);
        register_module("head", network_->head);
    }

    Gradients gradients(std::span<const Example> examples, std::uint64_t) override {
        const TokenBatch batch = batch_of(examples);
        const torch::Tensor loss = total_nll(network_(batch), batch) / std::ssize(batch.targets);
        Gradients found{loss.item<double>(),
                        torch::autograd::grad({loss}, parameters(), {}, {}, false, true)};
        for (std::size_t i = 0; const torch::Tensor& parameter : parameters()) {
            torch::Tensor& gradient = found.of_parameters[i++];
            gradient = gradient.defined() ? gradient.contiguous() : torch::zeros_like(parameter);
        }
        return found;
    }
    std::unique_ptr<FrozenNetwork> freeze() const override {
        return std::make_unique<FrozenLstm>(network_);
    }
    std::vector<torch::Tensor> hidden_matrices() const override {
        return network_->lstm->matrices();
    }
    void start_from(std::span<const Example> batch) override {
        network_->start_from_frequencies(batch_of(batch));
    }

private:
    TokenLstm network_;
};

} // namespace

std::shared_ptr<SequenceNetwork> make_token_lstm(const LstmArchitecture& architecture,
                                                 const InputShape& inputs, double dropout) {
    return std::make_shared<LstmNetwork>(
        TokenLstm(LstmShape{.symbols = static_cast<std::int64_t>(inputs.symbols),
                            .hidden = architecture.width,
                            .layers = architecture.layers,
                            .dropout = dropout},
                  inputs.vocabulary));
}

} // namespace rostrum::generators
