#pragma once

#include "kit/networks/sequence_network.hpp"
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

/// An LSTM over the summed embeddings of its cues, of which a negative one is absent.
std::shared_ptr<SequenceNetwork> make_token_lstm(const LstmArchitecture& architecture,
                                                 const InputShape& inputs, double dropout);

} // namespace rostrum::generators
