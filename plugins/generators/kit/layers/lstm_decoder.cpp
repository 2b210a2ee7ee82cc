#include "kit/layers/lstm_decoder.hpp"

#include "kit/kernels/lstm_pass.hpp"
#include "kit/layers/layers.hpp"
#include "kit/layers/lstm_layer.hpp"
#include "kit/training/runtime.hpp"

#include <algorithm>
#include <memory>
#include <utility>

namespace rostrum::generators {
namespace {

std::span<const float> floats_of(const torch::Tensor& tensor) {
    return {tensor.const_data_ptr<float>(), static_cast<std::size_t>(tensor.numel())};
}

/// Follows the position and the rows' requests, and so knows what each row reads next.
class ConditionedDecoder : public Decoder {
public:
    ConditionedDecoder(const LstmConditions& conditions, std::span<const std::size_t> requests)
        : conditions_(&conditions), requests_(requests.begin(), requests.end()),
          memories_(requests.size()) {}

    std::span<float> step(std::span<const Token> latest) final {
        if (conditions_->period > 0 && position_ % conditions_->period == 0) {
            const auto period = static_cast<std::int64_t>(position_ / conditions_->period);
            restart(conditions_->contexts.select(1, period), conditions_->states.select(1, period),
                    requests_);
        }
        symbols_.clear();
        for (std::size_t row = 0; row < latest.size(); ++row) {
            symbols_.push_back(latest[row]);
            symbols_.push_back(no_token);
            if (conditions_->symbol)
                symbols_.back() = conditions_->symbol(requests_[row], position_);
            if (conditions_->reminder)
                symbols_.back() = conditions_->reminder(memories_[row], latest[row]);
        }
        ++position_;
        return advance(symbols_);
    }

    void keep(std::span<const std::size_t> rows) final {
        requests_ = keep_rows(requests_, 1, rows);
        memories_ = keep_rows(memories_, 1, rows);
        keep_state(rows);
    }

private:
    /// Row i takes row `requests[i]` of each matrix.
    virtual void restart(const torch::Tensor& contexts, const torch::Tensor& states,
                         std::span<const std::size_t> requests) = 0;
    /// Two symbols a row.
    virtual std::span<float> advance(std::span<std::int32_t> symbols) = 0;
    virtual void keep_state(std::span<const std::size_t> rows) = 0;

    const LstmConditions* conditions_;
    std::vector<std::size_t> requests_;
    std::vector<Tokens> memories_;
    std::vector<std::int32_t> symbols_;
    std::size_t position_ = 0;
};

/// The network laid out for the kernels, once for all decoders.
struct PackedNetwork {
    PackedNetwork(const LstmImpl& lstm, const torch::nn::LinearImpl& output)
        : hidden(static_cast<std::size_t>(lstm.shape().hidden)),
          table(floats_of(lstm.weights().front().table)), head(pack(output.weight)),
          head_bias(floats_of(output.bias)) {
        if (lstm.shape().context > 0) {
            context = pack(lstm.weights().front().context);
        }
        for (const LstmWeights& weights : lstm.weights()) {
            layers.push_back(pack(weights.joined()));
            biases.push_back(floats_of(weights.bias));
        }
    }

    std::size_t hidden;
    std::span<const float> table;
    PackedMatrix context;
    std::vector<PackedMatrix> layers;
    std::vector<std::span<const float>> biases;
    PackedMatrix head;
    std::span<const float> head_bias;
};

class FusedDecoder final : public ConditionedDecoder {
public:
    FusedDecoder(std::shared_ptr<const PackedNetwork> network, const LstmConditions& conditions,
                 std::span<const std::size_t> requests)
        : ConditionedDecoder(conditions, requests), network_(std::move(network)),
          hidden_(network_->hidden), width_(network_->layers.size() * hidden_),
          outputs_(requests.size() * width_, Bf16{}), cells_(requests.size() * width_),
          output_(hidden_), gates_(4 * hidden_) {
        repeat(network_->biases.front(), requests.size(), first_biases_);
    }

private:
    static void repeat(std::span<const float> row, std::size_t times,
                       hwy::AlignedVector<float>& rows) {
        rows.resize(times * row.size());
        for (std::size_t i = 0; i < times; ++i) {
            std::ranges::copy(row, &rows[i * row.size()]);
        }
    }

    void restart(const torch::Tensor& contexts, const torch::Tensor& states,
                 std::span<const std::size_t> requests) override {
        const std::size_t context_width = network_->context.inputs();
        std::vector<Bf16> operands(requests.size() * context_width);
        for (std::size_t row = 0; row < requests.size(); ++row) {
            const auto request = static_cast<std::int64_t>(requests[row]);
            to_bf16(floats_of(contexts[request]).data(), context_width,
                    &operands[row * context_width]);
            const float* state = floats_of(states[request]).data();
            for (std::size_t at = row * width_; at < (row + 1) * width_;
                 at += hidden_, state += 2 * hidden_) {
                to_bf16(state, hidden_, &outputs_[at]);
                std::copy_n(state + hidden_, hidden_, &cells_[at]);
            }
        }
        repeat(network_->biases.front(), requests.size(), first_biases_);
        network_->context.accumulate(operands.data(), context_width, requests.size(),
                                     first_biases_.data(), 4 * hidden_);
    }

    std::span<float> advance(std::span<std::int32_t> symbols) override {
        const std::size_t rows = symbols.size() / 2;
        const std::size_t gates = 4 * hidden_;
        sums_.resize(rows * gates);
        for (std::size_t row = 0; row < rows; ++row) {
            start_gate_sums({&first_biases_[row * gates], gates}, network_->table.data(),
                            symbols.subspan(2 * row, 2), &sums_[row * gates]);
        }
        for (std::size_t layer = 0; layer < network_->layers.size(); ++layer) {
            if (layer > 0) {
                repeat(network_->biases[layer], rows, sums_);
            }
            // A row holds its layers' outputs side by side, so a layer finds its input just before
            // its own output.
            const PackedMatrix& weights = network_->layers[layer];
            weights.accumulate(&outputs_[((layer + 1) * hidden_) - weights.inputs()], width_, rows,
                               sums_.data(), gates);
            for (std::size_t row = 0; row < rows; ++row) {
                const std::size_t at = (row * width_) + (layer * hidden_);
                lstm_cell({hidden_, &cells_[at], &cells_[at], gates_.data()}, &sums_[row * gates],
                          output_.data());
                to_bf16(output_.data(), hidden_, &outputs_[at]);
            }
        }
        repeat(network_->head_bias, rows, logits_);
        network_->head.accumulate(&outputs_[width_ - hidden_], width_, rows, logits_.data(),
                                  network_->head.outputs());
        return logits_;
    }

    void keep_state(std::span<const std::size_t> rows) override {
        outputs_ = keep_rows(outputs_, width_, rows);
        cells_ = keep_rows(cells_, width_, rows);
        first_biases_ = keep_rows(first_biases_, 4 * hidden_, rows);
    }

    std::shared_ptr<const PackedNetwork> network_;
    std::size_t hidden_;
    std::size_t width_;
    hwy::AlignedVector<Bf16> outputs_;
    hwy::AlignedVector<float> cells_;
    hwy::AlignedVector<float> first_biases_; ///< With each row's context added
    hwy::AlignedVector<float> sums_;
    hwy::AlignedVector<float> logits_;
    hwy::AlignedVector<float> output_;
    hwy::AlignedVector<Fp16> gates_;
};

class PlainDecoder final : public ConditionedDecoder {
public:
    PlainDecoder(const LstmImpl& lstm, const torch::nn::LinearImpl& head,
                 const LstmConditions& conditions, std::span<const std::size_t> requests)
        : ConditionedDecoder(conditions, requests), lstm_(&lstm), head_(&head),
          context_(
              torch::zeros({std::ssize(requests), lstm.shape().context}, head.weight.options())),
          state_(torch::zeros({std::ssize(requests), lstm.shape().layers * 2 * lstm.shape().hidden},
                              head.weight.options())) {}

private:
    static torch::Tensor rows_of(const torch::Tensor& matrix, std::span<const std::size_t> rows) {
        return matrix.index_select(
            0,
            torch::tensor(std::vector<std::int64_t>(rows.begin(), rows.end())).to(matrix.device()));
    }

    void restart(const torch::Tensor& contexts, const torch::Tensor& states,
                 std::span<const std::size_t> requests) override {
        context_ = rows_of(contexts, requests);
        state_ = rows_of(states, requests);
    }

    std::span<float> advance(std::span<std::int32_t> symbols) override {
        const torch::NoGradGuard no_gradients;
        const std::int64_t rows = state_.size(0);
        const torch::Tensor nothing = state_.narrow(1, 0, 0);
        LstmInput input{
            .lengths = std::vector<std::int64_t>(symbols.size() / 2, 1),
            .symbols = torch::from_blob(symbols.data(), {rows, 2}, torch::kInt).to(state_.device()),
            .features = nothing,
            .context = context_};
        std::vector<torch::Tensor> states = state_.chunk(lstm_->shape().layers, 1);
        for (std::size_t layer = 0; layer < states.size(); ++layer) {
            input.state = states[layer];
            std::tie(input.features, states[layer]) =
                plain_lstm_layer(lstm_->weights()[layer], input, false);
            input.symbols = input.symbols.narrow(1, 0, 0);
            input.context = nothing;
        }
        state_ = torch::cat(states, 1);
        logits_ = torch::linear(input.features, head_->weight, head_->bias).cpu();
        return {logits_.data_ptr<float>(), static_cast<std::size_t>(logits_.numel())};
    }

    void keep_state(std::span<const std::size_t> rows) override { restart(context_, state_, rows); }

    const LstmImpl* lstm_;
    const torch::nn::LinearImpl* head_;
    torch::Tensor context_;
    torch::Tensor state_;
    torch::Tensor logits_;
};

} // namespace

DecoderFactory lstm_decoders(const Lstm& lstm, const torch::nn::Linear& head,
                             const LstmConditions& conditions) {
    if (!use_kernels(head->weight)) {
        return [&](std::span<const std::size_t> requests) {
            return std::make_unique<PlainDecoder>(*lstm, *head, conditions, requests);
        };
    }
    return [&conditions, network = std::make_shared<const PackedNetwork>(*lstm, *head)](
               std::span<const std::size_t> requests) {
        return std::make_unique<FusedDecoder>(network, conditions, requests);
    };
}

std::vector<Tokens> sample_lstm(const Lstm& lstm, const torch::nn::Linear& head,
                                const LstmConditions& conditions, std::span<const Request> requests,
                                const Sampling& sampling, Batching batching) {
    if (use_kernels(head->weight)) {
        batching.rows = 48; // Enough to fill the kernel's tiles, few enough to stay in cache
    } else {
        batching.rows = 512;
        batching.threads = 1; // ATen uses the threads itself
    }
    return sample_sequences(lstm_decoders(lstm, head, conditions), requests, sampling, batching);
}

} // namespace rostrum::generators
