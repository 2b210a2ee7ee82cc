#pragma once

#include "music_transformer/model/shape.hpp"

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

namespace rostrum::generators::transformer {

/// A linear layer's weight and bias, or a normalisation's gain and bias.
template <class Array> struct Affine {
    Array weight{};
    Array bias{};
};

template <class Array> struct LayerParameters {
    Affine<Array> attention_norm;
    Affine<Array> project; ///< To all heads' queries, then keys, then values
    Array
        distances{}; ///< [head, distance, key size], the farthest first; unset for plain attention
    Affine<Array> merge;
    Affine<Array> feed_norm;
    Affine<Array> expand;
    Affine<Array> contract;
};

/// The network's parameters or their gradients, as tensors or as pointers.
template <class Array> struct Parameters {
    Array embedding{};
    std::vector<LayerParameters<Array>> layers;
    Affine<Array> final_norm;
    Affine<Array> output; ///< With tied embeddings, the weight is the embedding, of which the first
                          ///< rows count
};

/// One parameter: its dimensions and the normal distribution it starts from.
struct ParameterSpec {
    std::string name;
    std::vector<std::size_t> sizes;
    double mean = 0;
    double deviation = 0;
};

/// Calls `make` once for each parameter, always in the same order.
template <class Array, class Make>
Parameters<Array> lay_out(const TransformerShape& shape, Make make) {
    const auto fan = [](std::size_t inputs) { return 1 / std::sqrt(static_cast<double>(inputs)); };
    const auto norm = [&](const std::string& name) {
        return Affine<Array>{make(ParameterSpec{name + "_gain", {shape.width}, 1, 0}),
                             make(ParameterSpec{name + "_bias", {shape.width}, 0, 0})};
    };
    const auto linear = [&](const std::string& name, std::size_t outputs, std::size_t inputs) {
        return Affine<Array>{
            make(ParameterSpec{name + "_weight", {outputs, inputs}, 0, fan(3 * inputs)}),
            make(ParameterSpec{name + "_bias", {outputs}, 0, 0})};
    };

    Parameters<Array> all;
    all.embedding =
        make(ParameterSpec{"embedding", {shape.symbols, shape.width}, 0, fan(shape.width)});
    for (std::size_t index = 0; index < shape.layers; ++index) {
        const std::string prefix = "layer" + std::to_string(index) + "_";
        auto& layer = all.layers.emplace_back();
        layer.attention_norm = norm(prefix + "attention_norm");
        layer.project = linear(prefix + "project", shape.projected(), shape.width);
        if (shape.distances > 0) {
            layer.distances = make(ParameterSpec{prefix + "distances",
                                                 {shape.heads, shape.distances, shape.key_size()},
                                                 0,
                                                 fan(shape.key_size())});
        }
        layer.merge = linear(prefix + "merge", shape.width, shape.width);
        layer.feed_norm = norm(prefix + "feed_norm");
        layer.expand = linear(prefix + "expand", shape.feed_forward, shape.width);
        layer.contract = linear(prefix + "contract", shape.width, shape.feed_forward);
    }
    all.final_norm = norm("final_norm");
    all.output = shape.tied
                     ? Affine<Array>{all.embedding,
                                     make(ParameterSpec{"output_bias", {shape.outputs()}, 0, 0})}
                     : linear("output", shape.outputs(), shape.width);
    return all;
}

} // namespace rostrum::generators::transformer
