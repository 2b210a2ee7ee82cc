#include "music_transformer/cpu/cached.hpp"

#include "music_transformer/cpu/row_kernels.hpp"

#include <algorithm>

namespace rostrum::generators::transformer {
namespace {

/// One layer's keys and values for one row, as far back as they can be seen.
class LayerCache {
public:
    LayerCache(const TransformerShape& shape, std::size_t capacity)
        // The extra columns keep the keys' rows from falling on the same cache sets.
        : shape_(&shape), capacity_(capacity), key_stride_(capacity + 32),
          keys_(shape.key_width * key_stride_), values_(capacity * shape.width) {}

    /// `keys_and_values` is one position's, for all heads.
    void store(std::size_t slot, const Bf16* keys_and_values) {
        for (std::size_t i = 0; i < shape_->key_width; ++i) {
            keys_[(i * key_stride_) + slot] = keys_and_values[i];
        }
        const std::size_t size = shape_->value_size();
        for (std::size_t head = 0; head < shape_->heads; ++head) {
            std::copy_n(keys_and_values + shape_->key_width + (head * size), size,
                        &values_[value_at(head, slot)]);
        }
    }

    void forget_first_block() {
        const std::size_t block = shape_->block;
        for (std::size_t row = 0; row < keys_.size(); row += key_stride_) {
            std::copy_n(&keys_[row + block], block, &keys_[row]);
        }
        for (std::size_t head = 0; head < shape_->heads; ++head) {
            std::copy_n(&values_[value_at(head, block)], block * shape_->value_size(),
                        &values_[value_at(head, 0)]);
        }
    }

    /// One row for each dimension, one column for each slot.
    Bf16Matrix keys(std::size_t head, std::size_t slots) const {
        return {&keys_[head * shape_->key_size() * key_stride_], shape_->key_size(), slots,
                key_stride_};
    }

    Bf16Matrix values(std::size_t head, std::size_t slots) const {
        return {&values_[value_at(head, 0)], slots, shape_->value_size(), shape_->value_size()};
    }

private:
    std::size_t value_at(std::size_t head, std::size_t slot) const {
        return ((head * capacity_) + slot) * shape_->value_size();
    }

    const TransformerShape* shape_;
    std::size_t capacity_;
    std::size_t key_stride_;
    Bf16Buffer keys_;
    Bf16Buffer values_;
};

class KernelDecoder final : public CachedNetwork {
public:
    KernelDecoder(const Weights& weights, std::size_t rows, std::size_t length)
        : weights_(&weights), shape_(weights.shape) {
        const std::size_t capacity = std::min(2 * shape_.block, hwy::RoundUpTo(length, tile));
        caches_.assign(rows, std::vector(shape_.layers, LayerCache(weights.shape, capacity)));
        content_.resize(capacity);
    }

    std::span<float> step(const Inputs& inputs) override {
        const std::size_t rows = caches_.size();
        stream_.resize(rows * shape_.width);
        sums_.resize(rows * std::max({shape_.projected(), shape_.feed_forward, shape_.outputs()}));
        rounded_.resize(sums_.size());
        for (std::size_t row = 0; row < rows; ++row) {
            weights_->embed(std::span(inputs.symbols).subspan(row * shape_.cues, shape_.cues),
                            nullptr, position_, &stream_[row * shape_.width]);
        }
        for (std::size_t index = 0; index < shape_.layers; ++index) {
            const Weights::Layer& layer = weights_->layers[index];
            read_stream(weights_->raw.layers[index].attention_norm, layer.project);
            attend(index);
            write_stream(layer.merge);
            read_stream(weights_->raw.layers[index].feed_norm, layer.expand);
            rectify(sums_.data(), rows * shape_.feed_forward, rounded_.data());
            write_stream(layer.contract);
        }
        read_stream(weights_->raw.final_norm, weights_->output);
        logits_.clear();
        for (std::size_t row = 0; row < rows; ++row) {
            const std::span logits =
                weights_->logits(&sums_[row * shape_.outputs()], inputs.echoes[row]);
            logits_.insert(logits_.end(), logits.begin(), logits.end());
        }
        ++position_;
        return logits_;
    }

    void keep(std::span<const std::size_t> rows) override { keep_whole_rows(caches_, rows); }

private:
    void read_stream(const Affine<float*>& norm, const Dense& dense) {
        normalise({caches_.size(), shape_.width, stream_.data(), norm.weight}, norm.bias,
                  rounded_.data());
        dense.apply(rounded_.data(), caches_.size(), sums_.data());
    }

    void write_stream(const Dense& dense) {
        dense.apply(rounded_.data(), caches_.size(), sums_.data());
        add_to(sums_.data(), stream_.size(), stream_.data());
    }

    /// Turns the projections in `sums_` into the heads' outputs in `rounded_`.
    void attend(std::size_t layer) {
        const std::size_t rows = caches_.size();
        const std::size_t stride = shape_.projected();
        const std::size_t slot = position_ - shape_.first_visible(position_);
        to_bf16(sums_.data(), rows * stride, rounded_.data());
        for (std::size_t row = 0; row < rows; ++row) {
            if (position_ > shape_.block && slot == shape_.block) {
                caches_[row][layer].forget_first_block();
            }
            caches_[row][layer].store(slot, &rounded_[(row * stride) + shape_.key_width]);
        }
        mixed_.resize(stream_.size());
        for (std::size_t head = 0; head < shape_.heads; ++head) {
            attend_with_head(layer, head, slot + 1);
        }
        to_bf16(mixed_.data(), mixed_.size(), rounded_.data());
    }

    void attend_with_head(std::size_t layer, std::size_t head, std::size_t visible) {
        const std::size_t rows = caches_.size();
        const std::size_t span = hwy::RoundUpTo(visible, tile);
        const std::size_t slots = hwy::RoundUpTo(visible, 32);
        // The table ends with distance 0, so its last columns line up with the keys without any
        // skewing.
        relative_.assign(rows * span, 0);
        if (shape_.distances > 0) {
            queries_.resize(rows * shape_.key_size());
            for (std::size_t row = 0; row < rows; ++row) {
                std::copy_n(&rounded_[(row * shape_.projected()) + (head * shape_.key_size())],
                            shape_.key_size(), &queries_[row * shape_.key_size()]);
            }
            weights_->layers[layer].distances[head].add_dots_with_last(rows, span, queries_.data(),
                                                                       relative_.data());
        }
        for (std::size_t row = 0; row < rows; ++row) {
            const LayerCache& cache = caches_[row][layer];
            mix_rows(cache.keys(head, slots),
                     &sums_[(row * shape_.projected()) + (head * shape_.key_size())],
                     content_.data());
            attention_weights({.content = content_.data(),
                               .relative = &relative_[((row + 1) * span) - visible],
                               .visible = visible,
                               .keys = slots,
                               .scale = shape_.attention_scale()});
            mix_rows(cache.values(head, visible), content_.data(),
                     &mixed_[(row * shape_.width) + (head * shape_.value_size())]);
        }
    }

    const Weights* weights_;
    TransformerShape shape_;
    std::size_t position_ = 0;
    std::vector<std::vector<LayerCache>> caches_; ///< By row, then layer

    FloatBuffer stream_;
    FloatBuffer sums_;
    Bf16Buffer rounded_;
    Bf16Buffer queries_;
    FloatBuffer relative_;
    FloatBuffer content_;
    FloatBuffer mixed_;
    FloatBuffer logits_;
};

} // namespace

std::unique_ptr<CachedNetwork> cached_on_kernels(const Weights& weights, std::size_t rows,
                                                 std::size_t length) {
    return std::make_unique<KernelDecoder>(weights, rows, length);
}

} // namespace rostrum::generators::transformer
