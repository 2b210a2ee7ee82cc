#pragma once

#include "kit/tokens/example.hpp"
#include "music_transformer/cpu/attention.hpp"
#include "music_transformer/model/parameters.hpp"

#include <span>
#include <vector>

namespace rostrum::generators::transformer {

/// A linear layer, packed for bf16 products.
class Dense {
public:
    Dense(const Affine<float*>& parameters, std::size_t outputs, std::size_t inputs, bool training);

    void apply(const Bf16* x, std::size_t rows, float* y) const;
    /// Overwrites `dx`, which may be `dy`, and adds to the gradient of the parameters.
    void backward(const Bf16* x, std::size_t rows, const float* dy, float* dx,
                  const Affine<float*>& gradient) const;

private:
    PackedMatrix weight_;
    PackedMatrix transposed_;
    const float* bias_;
};

/// The network's parameters as the CPU kernels read them. Any number of threads may share it, as
/// long as the parameters do not change.
struct Weights {
    struct Layer {
        Dense project;
        Dense merge;
        Dense expand;
        Dense contract;
        std::vector<TiledVectors> distances; ///< One for each head; none for plain attention
    };

    Weights(const TransformerShape& dimensions, Parameters<float*> parameters, bool training);

    /// Writes the sum of the symbols' embeddings, without those whose `kept` is 0, and the
    /// position's sinusoids. `kept` holds a factor for each symbol, the same for all that are not
    /// 0.
    void embed(std::span<const std::int32_t> symbols, const float* kept, std::size_t position,
               float* row) const;

    /// Turns one row of the output layer into logits, in place.
    std::span<float> logits(float* outputs, Token echo) const;

    TransformerShape shape;
    Parameters<float*> raw;
    std::vector<Layer> layers;
    Dense output;
    std::vector<float> frequencies;
};

} // namespace rostrum::generators::transformer
