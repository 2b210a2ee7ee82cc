#include "deep_composer/network.hpp"

#include "kit/layers/layers.hpp"
#include "kit/weights/weights.hpp"

namespace rostrum::generators::composer {
namespace {

constexpr double input_dropout = 0.25;
constexpr double summary_dropout = 0.1;
/// Few features are on, so their sum starts small.
constexpr double input_gain = 2;
/// The spread of the scores. Less leaves the soft codes of training far from the hard ones.
constexpr double sharpness = 2;

/// Most features are off, and the logits start from there.
torch::Tensor feature_loss(const torch::Tensor& logits, const torch::Tensor& features) {
    return torch::binary_cross_entropy_with_logits(logits - 2,
                                                   features.reshape(logits.sizes()).clamp_max(1));
}

/// ATen's argmax is slow over so few values, and a branch here could not be predicted.
unsigned highest_of(const float* values) {
    static_assert(digit_values == 4);
    const bool upper = std::max(values[2], values[3]) > std::max(values[0], values[1]);
    const unsigned pair = 2 * static_cast<unsigned>(upper);
    return pair + static_cast<unsigned>(values[pair + 1] > values[pair]);
}

void append_codes(const torch::Tensor& scores, std::vector<Code>& codes) {
    const torch::Tensor here = scores.cpu().contiguous();
    const std::int64_t digits = here.size(1);
    const float* values = here.const_data_ptr<float>();
    for (std::int64_t row = 0; row < here.size(0); ++row) {
        Code& code = codes.emplace_back();
        for (unsigned position = 0; position < digits; ++position, values += digit_values)
            code.set(position, highest_of(values));
    }
}

} // namespace

torch::Tensor features_of(std::span<const Segment> segments, Direction direction, int steps) {
    torch::Tensor features = torch::zeros({std::ssize(segments), steps, feature::width});
    const std::span all(features.data_ptr<float>(), static_cast<std::size_t>(features.numel()));
    const auto each = static_cast<std::size_t>(steps) * feature::width;
    for (std::size_t index = 0; index < segments.size(); ++index) {
        write_features(segments[index], direction, all.subspan(index * each, each));
    }
    return features;
}

EncoderImpl::EncoderImpl(const NetworkShape& shape)
    : shape_(shape),
      embed_(register_module(
          "embed", torch::nn::Linear(shape.steps_per_read * feature::width, shape.embedding))),
      lstm_(register_module("lstm", Lstm(LstmShape{.features = shape.embedding,
                                                   .hidden = shape.hidden,
                                                   .layers = shape.layers}))),
      next_step_(register_module(
          "next_step", torch::nn::Linear(shape.hidden, shape.steps_per_read * feature::width))),
      next_segment_(register_module(
          "next_segment", torch::nn::Linear(2 * shape.hidden, shape.steps * feature::width))),
      hash_(register_module("hash",
                            torch::nn::Linear(2 * shape.hidden, shape.digits * digit_values))),
      balance_(register_module(
          "balance", torch::nn::BatchNorm1d(
                         torch::nn::BatchNormOptions(std::int64_t{shape.digits} * digit_values)
                             .affine(false)))) {}

torch::Tensor EncoderImpl::read(const torch::Tensor& features) {
    const std::int64_t reads = shape_.steps / shape_.steps_per_read;
    const torch::Tensor embedded =
        input_gain * dense(features.view({features.size(0) * reads, -1}), embed_);
    return lstm_
        ->forward({.lengths = std::vector(features.size(0), reads),
                   .features = drop(embedded, is_training() ? input_dropout : 0)})
        .view({features.size(0), reads, -1});
}

torch::Tensor EncoderImpl::summarise(const torch::Tensor& states) const {
    return drop(torch::cat({states.select(1, -1), states.mean(1)}, 1),
                is_training() ? summary_dropout : 0);
}

torch::Tensor EncoderImpl::scores(const torch::Tensor& features) {
    return (sharpness * balance_(dense(summarise(read(features)), hash_)))
        .view({-1, shape_.digits, digit_values});
}

torch::Tensor EncoderImpl::prediction_loss(const torch::Tensor& features,
                                           const torch::Tensor& neighbours) {
    const torch::Tensor states = read(features);
    return feature_loss(dense(states.slice(1, 0, -1).flatten(0, 1), next_step_),
                        features.slice(1, shape_.steps_per_read)) +
           feature_loss(dense(summarise(states), next_segment_), neighbours);
}

HashNetworks::HashNetworks(const NetworkShape& shape) : shape_(shape) {
    for (int network = 0; network < shape.networks; ++network) {
        for (const std::string direction : {"forward", "backward"}) {
            encoders_.emplace_back(
                register_module(direction + std::to_string(network), Encoder(shape)));
        }
    }
}

void HashNetworks::spread() {
    for (std::size_t index = 2; index < encoders_.size(); ++index) {
        copy_tensors(weights_of(*encoders_[index % 2]), weights_of(*encoders_[index]));
    }
}

Codes HashNetworks::encode(const Database& database, int networks) {
    constexpr std::size_t batch = 512;
    const torch::NoGradGuard no_gradients;
    const std::vector<Entry>& entries = database.entries();
    Codes codes{std::vector<SectionCodes>(networks), shape_.digits};
    for (std::size_t first = 0; first < entries.size(); first += batch) {
        std::vector<Segment> some;
        for (std::size_t id = first; id < std::min(first + batch, entries.size()); ++id)
            some.push_back(database.segment(static_cast<SegmentId>(id)));
        for (const Direction direction : {Direction::forward, Direction::backward}) {
            const torch::Tensor features = features_of(some, direction, shape_.steps).to(device());
            for (int network = 0; network < networks; ++network) {
                SectionCodes& own = codes.networks[network];
                append_codes(encoder(network, direction)->scores(features),
                             direction == Direction::forward ? own.forward : own.backward);
            }
        }
    }
    return codes;
}

} // namespace rostrum::generators::composer
