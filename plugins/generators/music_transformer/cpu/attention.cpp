#include "music_transformer/cpu/attention.hpp"

#include "music_transformer/cpu/row_kernels.hpp"

#include <algorithm>

namespace rostrum::generators::transformer {
namespace {

void gather_rows(const float* first, std::size_t rows, std::size_t width, std::size_t stride,
                 Bf16Buffer& gathered) {
    gathered.resize(rows * width);
    for (std::size_t row = 0; row < rows; ++row) {
        to_bf16(first + (row * stride), width, &gathered[row * width]);
    }
}

void scatter_rows(const FloatBuffer& gathered, std::size_t rows, std::size_t width,
                  std::size_t stride, float* first) {
    for (std::size_t row = 0; row < rows; ++row) {
        add_to(&gathered[row * width], width, first + (row * stride));
    }
}

} // namespace

TiledVectors::TiledVectors(const float* first, std::size_t tiles, std::size_t width,
                           std::size_t stride, bool for_dots, bool for_mixing) {
    for (std::size_t index = 0; index < tiles; ++index, first += tile * stride) {
        if (for_dots) {
            dots_.emplace_back(first, tile, width, stride, 1);
        }
        if (for_mixing) {
            mixtures_.emplace_back(first, width, tile, 1, stride);
        }
    }
}

void TiledVectors::add_dots(const Window& window, const Bf16* x, float* dots) const {
    for (std::size_t index = window.begin; index < window.end; ++index, dots += tile) {
        dots_[index].accumulate(x, dots_[index].inputs(), window.rows, dots, window.stride);
    }
}

void TiledVectors::add_dots_with_last(std::size_t rows, std::size_t count, const Bf16* x,
                                      float* dots) const {
    const std::size_t used = std::min(dots_.size(), count / tile);
    add_dots({dots_.size() - used, dots_.size(), rows, count}, x, dots + (count - (used * tile)));
}

void TiledVectors::add_mixtures(const Window& window, const Bf16* weights, float* sums,
                                std::size_t sums_stride) const {
    for (std::size_t index = window.begin; index < window.end; ++index, weights += tile) {
        mixtures_[index].accumulate(weights, window.stride, window.rows, sums, sums_stride);
    }
}

TiledVectors::Window HeadAttention::keys_seen(std::size_t query_tile) const {
    const std::size_t begin = shape_.first_visible(query_tile * tile) / tile;
    return {.begin = begin,
            .end = query_tile + 1,
            .rows = std::min(tile, call_.length - (query_tile * tile)),
            .stride = (query_tile + 1 - begin) * tile};
}

void HeadAttention::forward(const Call& call, float* output) {
    call_ = call;
    const Operands& in = call.operands;
    const std::size_t tiles = hwy::DivCeil(call.length, tile);
    const TiledVectors keys(in.keys, tiles, shape_.key_size(), in.stride, true, false);
    const TiledVectors values(in.values, tiles, shape_.value_size(), in.stride, false, true);
    gather_rows(in.queries, call.length, shape_.key_size(), in.stride, queries_);

    std::size_t saved = 0;
    for (std::size_t index = 0; index < tiles; ++index) {
        saved += tile * keys_seen(index).stride;
    }
    weights_.resize(std::max(weights_.size(), saved));
    kept_.resize(call.dropout > 0 ? weights_.size() : 0);

    FloatBuffer content;
    FloatBuffer relative;
    saved = 0;
    for (std::size_t index = 0; index < tiles; ++index) {
        const auto window = keys_seen(index);
        const std::size_t width = window.stride;
        const std::size_t count = window.rows * width;
        const Bf16* queries = &queries_[index * tile * shape_.key_size()];
        content.assign(count, 0);
        relative.assign(count, 0);
        keys.add_dots(window, queries, content.data());
        if (call.distances != nullptr) {
            call.distances->add_dots_with_last(window.rows, width, queries, relative.data());
        }
        for (std::size_t row = 0; row < window.rows; ++row) {
            attention_weights({.content = &content[row * width],
                               .relative = &relative[(tile - 1) + (row * (width - 1))],
                               .visible = width - (tile - 1) + row,
                               .keys = width,
                               .scale = shape_.attention_scale()});
        }
        Bf16* weights = &weights_[saved];
        to_bf16(content.data(), count, weights);
        if (call.dropout > 0) {
            drop_out(content.data(), count, call.dropout,
                     call.seed + static_cast<std::uint32_t>(saved), content.data());
            weights = &kept_[saved];
            to_bf16(content.data(), count, weights);
        }
        values.add_mixtures(window, weights, output + (index * tile * shape_.width), shape_.width);
        saved += count;
    }
}

void HeadAttention::backward(const float* d_output, const Operands& d_operands,
                             float* d_distances) const {
    const Operands& in = call_.operands;
    const std::size_t key_size = shape_.key_size();
    const std::size_t value_size = shape_.value_size();
    const std::size_t tiles = hwy::DivCeil(call_.length, tile);
    const std::size_t widest = std::min(tiles * tile, 2 * shape_.block);
    const TiledVectors keys(in.keys, tiles, key_size, in.stride, false, true);
    const TiledVectors values(in.values, tiles, value_size, in.stride, true, false);

    Bf16Buffer d_mixed;
    gather_rows(d_output, call_.length, value_size, shape_.width, d_mixed);
    FloatBuffer d_keys(tiles * tile * key_size);
    FloatBuffer d_values(tiles * tile * value_size);
    FloatBuffer d_table((widest + 1) * key_size);
    FloatBuffer d_kept;
    // Hidden keys have no gradient, so with zeros at both ends this buffer can be read unskewed as
    // it is.
    Bf16Buffer padded(((widest + 1) * tile) + 1);
    Bf16* d_logits = &padded[tile];
    const Bf16* unskewed = d_logits - (tile - 1);

    std::size_t saved = 0;
    for (std::size_t index = 0; index < tiles; ++index) {
        const auto window = keys_seen(index);
        const std::size_t width = window.stride;
        const Bf16* kept = call_.dropout > 0 ? &kept_[saved] : &weights_[saved];
        const Bf16* queries = &queries_[index * tile * key_size];
        const Bf16* d_rows = &d_mixed[index * tile * value_size];
        float* d_queries = d_operands.queries + (index * tile * d_operands.stride);

        d_kept.assign(window.rows * width, 0);
        values.add_dots(window, d_rows, d_kept.data());
        accumulate_outer(kept, width, d_rows, value_size, window.rows,
                         &d_values[window.begin * tile * value_size]);
        for (std::size_t at = 0; at < d_kept.size(); at += width) {
            attention_weights_back(&weights_[saved + at], kept + at, &d_kept[at], width,
                                   shape_.attention_scale(), d_logits + at);
        }
        d_logits[d_kept.size()] = Bf16{};
        keys.add_mixtures(window, d_logits, d_queries, d_operands.stride);
        accumulate_outer(d_logits, width, queries, key_size, window.rows,
                         &d_keys[window.begin * tile * key_size]);
        if (call_.distances != nullptr) {
            const std::size_t used = std::min(shape_.distances, width);
            call_.distances->add_mixtures(
                {(shape_.distances - used) / tile, shape_.distances / tile, window.rows, width + 1},
                unskewed + (width - used), d_queries, d_operands.stride);
            accumulate_outer(unskewed, width + 1, queries, key_size, window.rows,
                             &d_table[(widest - width) * key_size]);
        }
        saved += d_kept.size();
    }
    scatter_rows(d_keys, call_.length, key_size, d_operands.stride, d_operands.keys);
    scatter_rows(d_values, call_.length, value_size, d_operands.stride, d_operands.values);
    if (const std::size_t learned = std::min(widest, shape_.distances); learned > 0) {
        add_to(&d_table[(widest - learned) * key_size], learned * key_size,
               d_distances + ((shape_.distances - learned) * key_size));
    }
}

} // namespace rostrum::generators::transformer
