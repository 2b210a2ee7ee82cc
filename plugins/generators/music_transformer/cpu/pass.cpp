#include "music_transformer/cpu/pass.hpp"

#include "music_transformer/cpu/row_kernels.hpp"

#include <rostrum/random.hpp>

#include <algorithm>
#include <cmath>

namespace rostrum::generators::transformer {

Pass::Pass(const TransformerShape& shape) : shape_(shape), layers_(shape.layers) {
    for (Layer& layer : layers_) {
        layer.heads.assign(shape.heads, HeadAttention(shape));
    }
}

double Pass::forward(const Weights& weights, const Example& example, const Dropout& dropout,
                     std::uint64_t seed) {
    weights_ = &weights;
    example_ = &example;
    dropout_ = dropout;
    seed_ = seed;
    length_ = example.targets.size();
    stream_.resize(length_ * shape_.width);
    narrow_.resize(length_ * shape_.width);
    hidden_.resize(length_ * shape_.feed_forward);

    embed();
    for (std::size_t index = 0; index < layers_.size(); ++index) {
        attend(index);
        feed(index);
    }
    return predict();
}

void Pass::backward(float scale, const Parameters<float*>& gradient) {
    predict_back(scale, gradient);
    for (std::size_t index = layers_.size(); index-- > 0;) {
        feed_back(index, gradient.layers[index]);
        attend_back(index, gradient.layers[index]);
    }
    embed_back(gradient.embedding);
}

std::uint32_t Pass::mask_seed(std::size_t layer, Site site, std::size_t head) const {
    return static_cast<std::uint32_t>(
        mix_seed(mix_seed(seed_, layer), static_cast<std::size_t>(site) + head));
}

void Pass::drop(FloatBuffer& values, float rate, std::size_t layer, Site site) const {
    if (rate > 0) {
        drop_out(values.data(), values.size(), rate, mask_seed(layer, site), values.data());
    }
}

HeadAttention::Operands Pass::operands(FloatBuffer& projected, std::size_t head) const {
    return {.queries = &projected[head * shape_.key_size()],
            .keys = &projected[shape_.key_width + (head * shape_.key_size())],
            .values = &projected[(2 * shape_.key_width) + (head * shape_.value_size())],
            .stride = shape_.projected()};
}

void Pass::normalise_stream(const Affine<float*>& norm, FloatBuffer& input,
                            Bf16Buffer& normed) const {
    input = stream_;
    normed.resize(input.size());
    normalise({length_, shape_.width, input.data(), norm.weight}, norm.bias, normed.data());
}

void Pass::normalise_stream_back(const Affine<float*>& norm, const FloatBuffer& input,
                                 const Affine<float*>& gradient) {
    normalise_back({length_, shape_.width, input.data(), norm.weight}, narrow_.data(),
                   stream_.data(), gradient.weight, gradient.bias);
}

void Pass::add_branch(const Dense& dense, const Bf16Buffer& input, std::size_t layer, Site site) {
    dense.apply(input.data(), length_, narrow_.data());
    drop(narrow_, dropout_.residual, layer, site);
    add_to(narrow_.data(), narrow_.size(), stream_.data());
}

void Pass::start_branch_back(std::size_t layer, Site site) {
    drop_out(stream_.data(), stream_.size(), dropout_.residual, mask_seed(layer, site),
             narrow_.data());
}

void Pass::embed() {
    const std::span symbols = example_->inputs.symbols;
    kept_cues_.assign(symbols.size(), 1);
    drop(kept_cues_, dropout_.cues, 0, Site::cues);
    for (std::size_t row = 0; row < length_; ++row) {
        weights_->embed(symbols.subspan(row * shape_.cues, shape_.cues),
                        &kept_cues_[row * shape_.cues], example_->first_position + row,
                        &stream_[row * shape_.width]);
    }
    drop(stream_, dropout_.residual, 0, Site::embedding);
}

void Pass::embed_back(float* gradient) {
    start_branch_back(0, Site::embedding);
    const float scale = shape_.embedding_scale / (1 - dropout_.cues);
    std::ranges::transform(narrow_, narrow_.begin(),
                           [scale](float slope) { return slope * scale; });
    for (std::size_t row = 0, cue = 0; row < length_; ++row) {
        for (; cue < (row + 1) * shape_.cues; ++cue) {
            if (kept_cues_[cue] > 0) {
                const auto symbol = static_cast<std::size_t>(example_->inputs.symbols[cue]);
                add_to(&narrow_[row * shape_.width], shape_.width,
                       gradient + (symbol * shape_.width));
            }
        }
    }
}

void Pass::attend(std::size_t index) {
    Layer& layer = layers_[index];
    const Weights::Layer& packed = weights_->layers[index];
    normalise_stream(weights_->raw.layers[index].attention_norm, layer.attention_input,
                     layer.attention_normed);
    layer.projected.resize(length_ * shape_.projected());
    layer.projected.resize(hwy::RoundUpTo(length_, tile) *
                           shape_.projected()); // The padding is now zero
    packed.project.apply(layer.attention_normed.data(), length_, layer.projected.data());

    std::ranges::fill(narrow_, 0.0F);
    for (std::size_t head = 0; head < shape_.heads; ++head) {
        layer.heads[head].forward(
            {.operands = operands(layer.projected, head),
             .length = length_,
             .distances = packed.distances.empty() ? nullptr : &packed.distances[head],
             .dropout = dropout_.attention,
             .seed = mask_seed(index, Site::first_head, head)},
            &narrow_[head * shape_.value_size()]);
    }
    layer.mixed.resize(narrow_.size());
    to_bf16(narrow_.data(), narrow_.size(), layer.mixed.data());
    add_branch(packed.merge, layer.mixed, index, Site::merged);
}

void Pass::attend_back(std::size_t index, const LayerParameters<float*>& gradient) {
    const Layer& layer = layers_[index];
    const Weights::Layer& packed = weights_->layers[index];
    start_branch_back(index, Site::merged);
    packed.merge.backward(layer.mixed.data(), length_, narrow_.data(), narrow_.data(),
                          gradient.merge);
    d_projected_.assign(length_ * shape_.projected(), 0);
    for (std::size_t head = 0; head < shape_.heads; ++head) {
        layer.heads[head].backward(
            &narrow_[head * shape_.value_size()], operands(d_projected_, head),
            gradient.distances + (head * shape_.distances * shape_.key_size()));
    }
    packed.project.backward(layer.attention_normed.data(), length_, d_projected_.data(),
                            narrow_.data(), gradient.project);
    normalise_stream_back(weights_->raw.layers[index].attention_norm, layer.attention_input,
                          gradient.attention_norm);
}

void Pass::feed(std::size_t index) {
    Layer& layer = layers_[index];
    const Weights::Layer& packed = weights_->layers[index];
    normalise_stream(weights_->raw.layers[index].feed_norm, layer.feed_input, layer.feed_normed);
    packed.expand.apply(layer.feed_normed.data(), length_, hidden_.data());
    drop(hidden_, dropout_.feed_forward, index, Site::expanded);
    layer.expanded.resize(hidden_.size());
    rectify(hidden_.data(), hidden_.size(), layer.expanded.data());
    add_branch(packed.contract, layer.expanded, index, Site::contracted);
}

void Pass::feed_back(std::size_t index, const LayerParameters<float*>& gradient) {
    const Layer& layer = layers_[index];
    const Weights::Layer& packed = weights_->layers[index];
    start_branch_back(index, Site::contracted);
    packed.contract.backward(layer.expanded.data(), length_, narrow_.data(), hidden_.data(),
                             gradient.contract);
    rectify_back(layer.expanded.data(), hidden_.size(), 1 / (1 - dropout_.feed_forward),
                 hidden_.data());
    packed.expand.backward(layer.feed_normed.data(), length_, hidden_.data(), narrow_.data(),
                           gradient.expand);
    normalise_stream_back(weights_->raw.layers[index].feed_norm, layer.feed_input,
                          gradient.feed_norm);
}

double Pass::predict() {
    normalise_stream(weights_->raw.final_norm, final_input_, final_normed_);
    outputs_.resize(length_ * shape_.outputs());
    totals_.resize(length_);
    weights_->output.apply(final_normed_.data(), length_, outputs_.data());
    double loss = 0;
    for (std::size_t row = 0; row < length_; ++row) {
        const std::span logits =
            weights_->logits(&outputs_[row * shape_.outputs()], example_->inputs.echoes[row]);
        const auto target = static_cast<std::size_t>(example_->targets[row]);
        const float logit = logits[target];
        // The target's own weight may underflow, so its distance from the largest logit is taken
        // first.
        const float largest = std::ranges::max(logits);
        totals_[row] = softmax_weights(logits, 1, logits.data());
        loss += static_cast<double>(std::log(totals_[row]) + largest - logit);
    }
    return loss;
}

void Pass::predict_back(float scale, const Parameters<float*>& gradient) {
    for (std::size_t row = 0; row < length_; ++row) {
        const std::span slopes(&outputs_[row * shape_.outputs()], shape_.outputs());
        const float factor = scale / totals_[row];
        std::ranges::transform(slopes, slopes.begin(),
                               [factor](float weight) { return weight * factor; });
        std::ranges::fill(slopes.subspan(shape_.vocabulary), 0.0F);
        slopes[static_cast<std::size_t>(example_->targets[row])] -= scale;
        if (const Token echo = example_->inputs.echoes[row]; shape_.echoes && echo != no_token) {
            slopes[shape_.vocabulary] = slopes[static_cast<std::size_t>(echo)];
        }
    }
    weights_->output.backward(final_normed_.data(), length_, outputs_.data(), narrow_.data(),
                              gradient.output);
    std::ranges::fill(stream_, 0.0F);
    normalise_stream_back(weights_->raw.final_norm, final_input_, gradient.final_norm);
}

} // namespace rostrum::generators::transformer
