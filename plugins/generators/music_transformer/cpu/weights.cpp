#include "music_transformer/cpu/weights.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rostrum::generators::transformer {

Dense::Dense(const Affine<float*>& parameters, std::size_t outputs, std::size_t inputs,
             bool training)
    : weight_(parameters.weight, outputs, inputs, inputs, 1),
      transposed_(training ? PackedMatrix(parameters.weight, inputs, outputs, 1, inputs)
                           : PackedMatrix()),
      bias_(parameters.bias) {}

void Dense::apply(const Bf16* x, std::size_t rows, float* y) const {
    const std::size_t outputs = weight_.outputs();
    for (std::size_t row = 0; row < rows; ++row) {
        std::copy_n(bias_, outputs, y + (row * outputs));
    }
    weight_.accumulate(x, weight_.inputs(), rows, y, outputs);
}

void Dense::backward(const Bf16* x, std::size_t rows, const float* dy, float* dx,
                     const Affine<float*>& gradient) const {
    const std::size_t outputs = weight_.outputs();
    const std::size_t inputs = weight_.inputs();
    const auto rounded = hwy::AllocateAligned<Bf16>(rows * outputs);
    for (std::size_t at = 0; at < rows * outputs; at += outputs) {
        add_to(dy + at, outputs, gradient.bias);
        to_bf16(dy + at, outputs, &rounded[at]);
    }
    accumulate_outer(rounded.get(), outputs, x, inputs, rows, gradient.weight);
    std::fill_n(dx, rows * inputs, 0.0F);
    transposed_.accumulate(rounded.get(), outputs, rows, dx, inputs);
}

Weights::Weights(const TransformerShape& dimensions, Parameters<float*> parameters, bool training)
    : shape(dimensions), raw(std::move(parameters)),
      output(raw.output, shape.outputs(), shape.width, training), frequencies(shape.frequencies()) {
    for (const LayerParameters<float*>& layer : raw.layers) {
        layers.push_back(
            {.project = Dense(layer.project, shape.projected(), shape.width, training),
             .merge = Dense(layer.merge, shape.width, shape.width, training),
             .expand = Dense(layer.expand, shape.feed_forward, shape.width, training),
             .contract = Dense(layer.contract, shape.width, shape.feed_forward, training),
             .distances = {}});
        for (std::size_t head = 0; head < shape.heads && shape.distances > 0; ++head) {
            layers.back().distances.emplace_back(
                layer.distances + (head * shape.distances * shape.key_size()),
                shape.distances / tile, shape.key_size(), shape.key_size(), true, training);
        }
    }
}

void Weights::embed(std::span<const std::int32_t> symbols, const float* kept, std::size_t position,
                    float* row) const {
    std::fill_n(row, shape.width, 0.0F);
    float scale = shape.embedding_scale;
    for (std::size_t cue = 0; cue < symbols.size(); ++cue) {
        if (kept == nullptr || kept[cue] > 0) {
            add_to(raw.embedding + (static_cast<std::size_t>(symbols[cue]) * shape.width),
                   shape.width, row);
            scale = shape.embedding_scale * (kept == nullptr ? 1 : kept[cue]);
        }
    }
    std::transform(row, row + shape.width, row, [scale](float sum) { return sum * scale; });
    for (std::size_t index = 0; index < frequencies.size(); ++index) {
        const float angle = static_cast<float>(position) * frequencies[index];
        row[index] += shape.sinusoid_scale * std::sin(angle);
        row[frequencies.size() + index] += shape.sinusoid_scale * std::cos(angle);
    }
}

std::span<float> Weights::logits(float* outputs, Token echo) const {
    if (shape.echoes && echo != no_token) {
        outputs[echo] += outputs[shape.vocabulary];
    }
    return {outputs, shape.vocabulary};
}

} // namespace rostrum::generators::transformer
