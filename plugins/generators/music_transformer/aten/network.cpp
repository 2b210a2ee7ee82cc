#include "music_transformer/aten/network.hpp"
#include "kit/training/runtime.hpp"

#include <algorithm>
#include <vector>

namespace rostrum::generators::transformer {
namespace {

std::int64_t signed_size(std::size_t size) {
    return static_cast<std::int64_t>(size);
}

torch::Tensor linear(const torch::Tensor& x, const Affine<torch::Tensor>& layer) {
    return torch::linear(x, layer.weight.slice(0, 0, layer.bias.size(0)), layer.bias);
}

torch::Tensor normalised(const torch::Tensor& x, const Affine<torch::Tensor>& norm) {
    return torch::layer_norm(x, {x.size(-1)}, norm.weight, norm.bias, norm_epsilon);
}

torch::Tensor dropped(const torch::Tensor& x, float rate) {
    return torch::dropout(x, rate, /*train=*/true);
}

torch::Tensor integers(const std::vector<std::int32_t>& values) {
    return torch::tensor(values, torch::kLong);
}

/// One row for each example, filled up to the longest.
template <class Field>
torch::Tensor padded(std::span<const Example> examples, Field field, double filling,
                     torch::Device device) {
    std::vector<torch::Tensor> rows;
    for (const Example& example : examples) {
        rows.push_back(integers(field(example)));
    }
    return torch::pad_sequence(rows, /*batch_first=*/true, filling).to(device);
}

} // namespace

class Network::Cached final : public CachedNetwork {
public:
    Cached(const Network& network, std::size_t rows, std::size_t length) : network_(&network) {
        const TransformerShape& shape = network.shape();
        const auto cache = [&](std::size_t size) {
            return torch::empty({signed_size(shape.layers), signed_size(rows),
                                 signed_size(shape.heads),
                                 signed_size(std::min(2 * shape.block, length)), signed_size(size)},
                                network.tensors().embedding.device());
        };
        keys_ = cache(shape.key_size());
        values_ = cache(shape.value_size());
    }

    std::span<float> step(const Inputs& inputs) override {
        const torch::NoGradGuard no_gradients;
        const TransformerShape& shape = network_->shape();
        const std::int64_t block = signed_size(shape.block);
        const std::int64_t slot = signed_size(position_ - shape.first_visible(position_));
        if (position_ > shape.block && slot == block) {
            keys_.slice(3, 0, block).copy_(keys_.slice(3, block));
            values_.slice(3, 0, block).copy_(values_.slice(3, block));
        }
        const auto attend = [&](std::size_t layer, const Heads& heads) {
            const torch::Tensor keys = keys_[signed_size(layer)].slice(2, 0, slot + 1);
            const torch::Tensor values = values_[signed_size(layer)].slice(2, 0, slot + 1);
            keys.slice(2, slot).copy_(heads.keys);
            values.slice(2, slot).copy_(heads.values);
            return attend_from_last({heads.queries, keys, values, heads.distances});
        };
        const Batch batch{
            .symbols = integers(inputs.symbols).view({keys_.size(1), 1, -1}).to(keys_.device()),
            .echoes = integers(inputs.echoes).unsqueeze(1).to(keys_.device()),
            .positions = torch::full({1, 1}, signed_size(position_++), keys_.options())};
        logits_ = network_->run(batch, {}, attend).cpu().contiguous();
        return {logits_.data_ptr<float>(), static_cast<std::size_t>(logits_.numel())};
    }

    void keep(std::span<const std::size_t> rows) override {
        const torch::Tensor kept =
            torch::tensor(std::vector<std::int64_t>(rows.begin(), rows.end())).to(keys_.device());
        keys_ = keys_.index_select(1, kept);
        values_ = values_.index_select(1, kept);
    }

private:
    const Network* network_;
    std::size_t position_ = 0;
    torch::Tensor keys_; ///< [layer, row, head, slot, size]
    torch::Tensor values_;
    torch::Tensor logits_;
};

Network::Network(const TransformerShape& shape, torch::Device device)
    : shape_(shape), tensors_(lay_out<torch::Tensor>(shape, [&](const ParameterSpec& spec) {
          const std::vector<std::int64_t> sizes(spec.sizes.begin(), spec.sizes.end());
          return register_parameter(spec.name,
                                    (torch::randn(sizes) * spec.deviation + spec.mean).to(device));
      })) {}

torch::Tensor Network::embed(const Batch& batch, const Dropout& dropout) const {
    const torch::Tensor rows = torch::embedding(tensors_.embedding, batch.symbols);
    const torch::Tensor kept =
        dropped(torch::ones(batch.symbols.sizes(), rows.options()), dropout.cues);
    torch::Tensor sum = (rows * kept.unsqueeze(-1)).sum(-2) * shape_.embedding_scale;
    if (shape_.sinusoid_scale > 0) {

        const torch::Tensor angles =
            batch.positions.unsqueeze(-1) * torch::tensor(shape_.frequencies()).to(sum.device());
        sum = sum + torch::cat({angles.sin(), angles.cos()}, -1) * shape_.sinusoid_scale;
    }
    return dropped(sum, dropout.residual);
}

torch::Tensor Network::run(const Batch& batch, const Dropout& dropout, const Attend& attend) const {
    const std::int64_t key_width = signed_size(shape_.key_width);
    const auto by_head = [&](const torch::Tensor& x) {
        return x.unflatten(-1, {signed_size(shape_.heads), -1}).transpose(1, 2);
    };

    torch::Tensor stream = embed(batch, dropout);
    for (std::size_t index = 0; const LayerParameters<torch::Tensor>& layer : tensors_.layers) {
        check_interrupt();
        const auto parts =
            linear(normalised(stream, layer.attention_norm), layer.project)
                .split_with_sizes({key_width, key_width, signed_size(shape_.width)}, -1);
        const torch::Tensor mixed =
            attend(index++, {by_head(parts[0]) * shape_.attention_scale(), by_head(parts[1]),
                             by_head(parts[2]), layer.distances});
        stream = stream +
                 dropped(linear(mixed.transpose(1, 2).flatten(2), layer.merge), dropout.residual);
        const torch::Tensor expanded =
            linear(normalised(stream, layer.feed_norm), layer.expand).relu();
        stream = stream + dropped(linear(dropped(expanded, dropout.feed_forward), layer.contract),
                                  dropout.residual);
    }
    const std::int64_t vocabulary = signed_size(shape_.vocabulary);
    const torch::Tensor outputs = linear(normalised(stream, tensors_.final_norm), tensors_.output);
    torch::Tensor logits = outputs.slice(-1, 0, vocabulary);
    if (shape_.echoes) {
        const torch::Tensor is_echo =
            batch.echoes.unsqueeze(-1) == torch::arange(vocabulary, batch.echoes.options());
        logits = logits + is_echo * outputs.narrow(-1, vocabulary, 1);
    }
    return logits;
}

torch::Tensor Network::logits(std::span<const Example> examples, const Dropout& dropout) const {
    const torch::Device device = tensors_.embedding.device();
    Batch batch{
        .symbols =
            padded(
                examples, [](const Example& example) { return example.inputs.symbols; }, 0, device)
                .unflatten(1, {-1, signed_size(shape_.cues)}),
        .echoes = padded(
            examples, [](const Example& example) { return example.inputs.echoes; }, no_token,
            device),
        .positions = padded(
            examples,
            [](const Example& example) {
                return std::vector{static_cast<std::int32_t>(example.first_position)};
            },
            0, device)};
    batch.positions = batch.positions + torch::arange(batch.echoes.size(1), batch.echoes.options());
    return run(batch, dropout, [&](std::size_t /*layer*/, const Heads& heads) {
        return attend_in_blocks(heads, signed_size(shape_.block), dropout.attention);
    });
}

torch::Tensor Network::loss(std::span<const Example> examples, const Dropout& dropout) const {
    const torch::Tensor targets = padded(
        examples, [](const Example& example) { return example.targets; }, no_token,
        tensors_.embedding.device());
    return torch::cross_entropy_loss(logits(examples, dropout).flatten(0, 1), targets.flatten(), {},
                                     at::Reduction::Sum,
                                     /*ignore_index=*/no_token);
}

std::unique_ptr<CachedNetwork> Network::cached(std::size_t rows, std::size_t length) const {
    return std::make_unique<Cached>(*this, rows, length);
}

Parameters<float*> pointers_to(const TransformerShape& shape,
                               const std::vector<torch::Tensor>& tensors) {
    auto next = tensors.begin();
    return lay_out<float*>(
        shape, [&](const ParameterSpec& /*spec*/) { return (next++)->data_ptr<float>(); });
}

} // namespace rostrum::generators::transformer
