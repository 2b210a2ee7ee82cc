#pragma once

#include "deep_composer/codes.hpp"
#include "deep_composer/features.hpp"
#include "deep_composer/shape.hpp"
#include "kit/layers/lstm.hpp"

#include <span>

namespace rostrum::generators::composer {

/// [segments, steps, feature::width], on the CPU.
torch::Tensor features_of(std::span<const Segment> segments, Direction direction, int steps);

/// One LSTM, which reads a segment towards its neighbour, with a head for each phase of training.
class EncoderImpl : public torch::nn::Module {
public:
    explicit EncoderImpl(const NetworkShape& shape);

    /// [segments, digits, digit_values]. A digit is the place of its highest score.
    torch::Tensor scores(const torch::Tensor& features);
    /// The cross-entropy of the next time step, plus that of the whole neighbouring segment.
    torch::Tensor prediction_loss(const torch::Tensor& features, const torch::Tensor& neighbours);

private:
    /// [segments, reads, hidden]
    torch::Tensor read(const torch::Tensor& features);
    torch::Tensor summarise(const torch::Tensor& states) const;

    NetworkShape shape_;
    torch::nn::Linear embed_;
    Lstm lstm_;
    torch::nn::Linear next_step_;
    torch::nn::Linear next_segment_;
    torch::nn::Linear hash_;
    torch::nn::BatchNorm1d balance_;
};
TORCH_MODULE(Encoder);

/// A forward and a backward encoder for each section.
class HashNetworks : public torch::nn::Module {
public:
    explicit HashNetworks(const NetworkShape& shape);

    [[nodiscard]] const NetworkShape& shape() const { return shape_; }
    [[nodiscard]] torch::Device device() const {
        return encoders_.front()->parameters().front().device();
    }
    Encoder& encoder(int network, Direction direction) {
        return encoders_.at(2 * network + direction);
    }
    /// Makes every network a copy of the first.
    void spread();
    /// The codes from the first `networks` networks. Call it in evaluation mode.
    Codes encode(const Database& database, int networks);

private:
    NetworkShape shape_;
    std::vector<Encoder> encoders_;
};

} // namespace rostrum::generators::composer
