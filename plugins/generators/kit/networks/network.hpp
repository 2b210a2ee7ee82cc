#pragma once

#include "kit/layers/pass.hpp"
#include "kit/networks/sequence_network.hpp"

#include <string>

namespace rostrum::generators {

/// A network that is written once, as its layers and a `forward`. From these it trains on all
/// threads or on a GPU, scores, and samples token by token. The layers' names are those of the
/// weights in a model's folder.
class Network : public SequenceNetwork {
public:
    /// Returns the logits of each position's token. Many threads call it at once.
    [[nodiscard]] virtual torch::Tensor forward(Pass& pass) const = 0;
    /// What training lowers, summed over the positions.
    [[nodiscard]] virtual torch::Tensor loss(Pass& pass) const { return pass.nll(forward(pass)); }

    Gradients gradients(std::span<const Example> batch, std::uint64_t seed) final;
    [[nodiscard]] std::unique_ptr<FrozenNetwork> freeze() const final;
    [[nodiscard]] std::vector<torch::Tensor> hidden_matrices() const final { return hidden_; }

protected:
    Embedding add_embedding(const std::string& name, std::size_t symbols, std::size_t width);
    Dense add_dense(const std::string& name, std::size_t inputs, std::size_t outputs);
    /// The dense layer that gives the logits, which Muon does not suit.
    Dense add_output(const std::string& name, std::size_t inputs, std::size_t outputs);
    Norm add_norm(const std::string& name, std::size_t width);
    /// Each head learns an embedding for so many backward distances. Both they and the block are
    /// multiples of 64.
    Attention add_attention(const std::string& name, std::size_t heads, std::size_t key_width,
                            std::size_t block, std::size_t distances);
    Lstm add_lstm(const std::string& name, const LstmShape& shape);
    /// Makes another network a part of this one.
    void add_network(const std::string& name, const std::shared_ptr<Network>& part);

private:
    class Frozen;

    /// Cuts some of the examples into the batches that one thread works through fastest.
    [[nodiscard]] std::vector<TokenBatch> passes_of(std::span<const Example> examples,
                                                    std::span<const std::size_t> some) const;

    std::vector<torch::Tensor> hidden_;
    bool recurs_ = false;
    bool attends_ = false;
};

} // namespace rostrum::generators
