#pragma once

#include "kit/networks/network.hpp"
#include "kit/params.hpp"

namespace rostrum::generators {

struct LstmArchitecture {
    int layers = 2;
    int width = 128;

    static constexpr std::tuple params{
        param(&LstmArchitecture::layers, "layers", "").range(1, most_layers),
        param(&LstmArchitecture::width, "width", "").range(16, widest_network)};

    void check() const {
        if (width % 16 != 0) throw UsageError("width must be a multiple of 16");
    }
};

/// An LSTM over the summed embeddings of its cues, and a dense layer that gives the logits.
class TokenLstm final : public Network {
public:
    /// The shape's symbols are the tokens, followed by any other cues.
    TokenLstm(const LstmShape& shape, std::int64_t vocabulary);

    /// Takes a context and a first state for each sequence, if the shape has a context.
    [[nodiscard]] torch::Tensor predict(Pass& pass, const torch::Tensor& context,
                                        const torch::Tensor& state) const;
    [[nodiscard]] torch::Tensor forward(Pass& pass) const override { return predict(pass, {}, {}); }

    /// Makes the untrained network predict the frequencies of this batch's tokens. Left to learn
    /// them, the LSTM drives its cells into saturation, and is slow to come back.
    void start_from(std::span<const Example> batch) override;

private:
    Lstm lstm_;
    torch::nn::Linear head_;
};

std::shared_ptr<SequenceNetwork> make_token_lstm(const LstmArchitecture& architecture,
                                                 const InputShape& inputs, double dropout);

} // namespace rostrum::generators
