#pragma once

#include "music_transformer/cpu/weights.hpp"

#include <cstdint>
#include <vector>

namespace rostrum::generators::transformer {

/// The network over one example, forward and back, on the calling thread. It keeps its buffers for
/// the next.
class Pass {
public:
    explicit Pass(const TransformerShape& shape);

    /// Returns the summed negative log-likelihood of the targets.
    double forward(const Weights& weights, const Example& example, const Dropout& dropout = {},
                   std::uint64_t seed = 0);

    /// Adds `scale` times the gradient of the latest `forward`, whose arguments must still be
    /// alive.
    void backward(float scale, const Parameters<float*>& gradient);

private:
    /// What a layer keeps for the way back.
    struct Layer {
        FloatBuffer attention_input;
        Bf16Buffer attention_normed;
        FloatBuffer projected;
        std::vector<HeadAttention> heads;
        Bf16Buffer mixed;
        FloatBuffer feed_input;
        Bf16Buffer feed_normed;
        Bf16Buffer expanded;
    };

    /// The places where numbers are dropped, each with a mask of its own.
    enum class Site : std::uint8_t { cues, embedding, merged, expanded, contracted, first_head };

    std::uint32_t mask_seed(std::size_t layer, Site site, std::size_t head = 0) const;
    void drop(FloatBuffer& values, float rate, std::size_t layer, Site site) const;
    HeadAttention::Operands operands(FloatBuffer& projected, std::size_t head) const;
    void normalise_stream(const Affine<float*>& norm, FloatBuffer& input, Bf16Buffer& normed) const;
    void add_branch(const Dense& dense, const Bf16Buffer& input, std::size_t layer, Site site);
    void start_branch_back(std::size_t layer, Site site);
    void normalise_stream_back(const Affine<float*>& norm, const FloatBuffer& input,
                               const Affine<float*>& gradient);

    void embed();
    void attend(std::size_t index);
    void feed(std::size_t index);
    double predict();
    void predict_back(float scale, const Parameters<float*>& gradient);
    void feed_back(std::size_t index, const LayerParameters<float*>& gradient);
    void attend_back(std::size_t index, const LayerParameters<float*>& gradient);
    void embed_back(float* gradient);

    TransformerShape shape_;
    const Weights* weights_ = nullptr;
    const Example* example_ = nullptr;
    Dropout dropout_;
    std::uint64_t seed_ = 0;
    std::size_t length_ = 0;

    std::vector<Layer> layers_;
    FloatBuffer kept_cues_;
    FloatBuffer final_input_;
    Bf16Buffer final_normed_;
    FloatBuffer outputs_;
    FloatBuffer totals_; ///< Holds the sum of each row's unnormalised probabilities.

    /// The residual stream on the way forward, and its gradient on the way back.
    FloatBuffer stream_;
    FloatBuffer narrow_;
    FloatBuffer hidden_;
    FloatBuffer d_projected_;
};

} // namespace rostrum::generators::transformer
