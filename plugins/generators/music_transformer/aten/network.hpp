#pragma once

#include "kit/tokens/example.hpp"
#include "music_transformer/aten/attention.hpp"
#include "music_transformer/model/parameters.hpp"

#include <functional>
#include <memory>
#include <span>

namespace rostrum::generators::transformer {

/// Owns the parameters, and computes with them in plain ATen on any device. The CPU kernels are
/// tested against it.
class Network : public torch::nn::Module {
public:
    Network(const TransformerShape& shape, torch::Device device);

    const TransformerShape& shape() const { return shape_; }
    const Parameters<torch::Tensor>& tensors() const { return tensors_; }

    /// [example, position, token], padded to the longest example.
    torch::Tensor logits(std::span<const Example> examples, const Dropout& dropout = {}) const;
    /// The summed negative log-likelihood of the targets. Padding does not count.
    torch::Tensor loss(std::span<const Example> examples, const Dropout& dropout = {}) const;

    /// Decodes `rows` sequences of at most `length` tokens. The network must outlive it.
    std::unique_ptr<CachedNetwork> cached(std::size_t rows, std::size_t length) const;

private:
    class Cached;

    struct Batch {
        torch::Tensor symbols;   ///< [row, position, cue]
        torch::Tensor echoes;    ///< [row, position]
        torch::Tensor positions; ///< [row, position], or a tensor that broadcasts to it
    };
    using Attend = std::function<torch::Tensor(std::size_t layer, const Heads& heads)>;

    torch::Tensor embed(const Batch& batch, const Dropout& dropout) const;
    torch::Tensor run(const Batch& batch, const Dropout& dropout, const Attend& attend) const;

    TransformerShape shape_;
    Parameters<torch::Tensor> tensors_;
};

/// CPU tensors that are laid out like a network's `parameters()`, for the kernels.
Parameters<float*> pointers_to(const TransformerShape& shape,
                               const std::vector<torch::Tensor>& tensors);

} // namespace rostrum::generators::transformer
