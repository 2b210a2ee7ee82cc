#pragma once

#include "kit/layers/lstm.hpp"
#include "kit/sampling/sampler.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace rostrum::generators {

/// What an LSTM reads, while sampling, besides the latest token. Leave out what the network lacks.
struct LstmConditions {
    /// A second symbol, for a request at a position.
    std::function<std::int32_t(std::size_t request, std::size_t position)> symbol{};
    /// This may give the second symbol instead, from the tokens so far. It is given the latest, and
    /// a memory of the row's own.
    std::function<Token(Tokens& memory, Token latest)> reminder{};
    /// The context and the state are set anew after every so many tokens.
    std::size_t period = 0;
    torch::Tensor contexts{}; ///< [requests, periods, context]
    torch::Tensor states{};   ///< [requests, periods, layers * 2 * hidden]
};

/// Samples from a one-way LSTM over symbols and the layer that turns its output into logits.
std::vector<Tokens> sample_lstm(const Lstm& lstm, const torch::nn::Linear& head,
                                const LstmConditions& conditions, std::span<const Request> requests,
                                const Sampling& sampling, Batching batching);

/// The decoders that `sample_lstm` uses. The arguments must outlive them.
DecoderFactory lstm_decoders(const Lstm& lstm, const torch::nn::Linear& head,
                             const LstmConditions& conditions);

} // namespace rostrum::generators
