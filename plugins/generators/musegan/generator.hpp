#pragma once

#include "musegan/music.hpp"

namespace rostrum::generators::musegan {

/// A layer that computes x W + b, and then multiplies what is negative by `slope`.
struct Folded {
    torch::Tensor matrix;
    torch::Tensor bias;
    double slope = 1;
};

/// A convolution with batch normalisation. Going up it is transposed, with ReLU; going down it has
/// leaky ReLU.
class StageImpl : public torch::nn::Module {
public:
    enum Way : std::uint8_t { up, down };
    StageImpl(std::int64_t inputs, const Layer& layer, Way way);

    /// Maps [positions, inputs] to [positions, channels].
    torch::Tensor forward(const torch::Tensor& rows);
    /// The same layer in evaluation mode, as one product on all the rows that its kernels join.
    [[nodiscard]] Folded folded() const;

private:
    Layer layer_;
    Way way_;
    double slope_;
    torch::Tensor matrix_;
    torch::nn::BatchNorm1d norm_;
};
TORCH_MODULE(Stage);

/// Turns each bar's latents into the logits of its pitches, rhythm or compass, for one track or
/// several.
class BarGeneratorImpl : public torch::nn::Module {
public:
    /// Each row of the last layer gives `outputs` logits, which start near `first_logit`.
    BarGeneratorImpl(const GanConfig& config, const std::vector<Layer>& layers,
                     std::int64_t outputs, double first_logit);

    /// `maps` is empty, or has the encoder's map for the input of each stage and of the output
    /// layer.
    torch::Tensor forward(torch::Tensor rows, const std::vector<torch::Tensor>& maps);
    /// The stages, and then the output layer.
    [[nodiscard]] std::vector<Folded> folded() const;

private:
    std::vector<Stage> stages_;
    torch::Tensor matrix_;
    torch::Tensor bias_;
};
TORCH_MODULE(BarGenerator);

/// The logits of the written tracks, in the forms of music.hpp. What the design lacks is undefined.
struct Logits {
    torch::Tensor pitches;
    torch::Tensor rhythm;
    torch::Tensor compass;
};

/// The temporal generators, the bar generators and, where a track is given, its encoder.
class GeneratorImpl : public torch::nn::Module {
public:
    explicit GeneratorImpl(const GanConfig& config);

    /// Takes latents of [phrases, streams, 2, width], and the given track's roll if the config has
    /// one.
    Logits logits(const torch::Tensor& latents, const torch::Tensor& given);
    /// Returns the music of all tracks, with cells between 0 and 1.
    Music forward(const torch::Tensor& latents, const Music& given, bool rounds_pitches);

    [[nodiscard]] const GanConfig& config() const { return config_; }

private:
    friend class PhraseWriter;

    /// [bars, 2 * width]: a stream's constant part beside its temporal one.
    torch::Tensor unroll(const torch::Tensor& latents, int stream);
    std::vector<torch::Tensor> encode(const torch::Tensor& given);

    GanConfig config_;
    std::vector<torch::nn::Sequential> temporal_;
    std::vector<BarGenerator> bars_;
    std::vector<BarGenerator> rhythms_;
    std::vector<BarGenerator> compasses_;
    std::vector<Stage> encoder_;
};
TORCH_MODULE(Generator);

/// Turns uniform numbers in [0, 1) into normal ones, truncated at two deviations.
torch::Tensor truncated_normal(const torch::Tensor& uniform);

} // namespace rostrum::generators::musegan
