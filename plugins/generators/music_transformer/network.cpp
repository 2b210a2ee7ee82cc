#include "music_transformer/network.hpp"

#include "kit/training/runtime.hpp"
#include "music_transformer/aten/network.hpp"
#include "music_transformer/cpu/cached.hpp"
#include "music_transformer/cpu/pass.hpp"

#include <rostrum/random.hpp>

#include <algorithm>
#include <optional>

namespace rostrum::generators::transformer {
namespace {

class Frozen final : public FrozenNetwork {
public:
    explicit Frozen(const Network& network) : network_(&network) {
        if (network.tensors().embedding.is_cpu())
            weights_.emplace(network.shape(), pointers_to(network.shape(), network.parameters()),
                             false);
    }

    double nll(const Example& example) const override {
        const torch::NoGradGuard no_gradients;
        return weights_ ? Pass(network_->shape()).forward(*weights_, example)
                        : network_->loss({&example, 1}).item<double>();
    }
    std::unique_ptr<CachedNetwork> start(std::size_t rows, std::size_t length) const override {
        return weights_ ? cached_on_kernels(*weights_, rows, length)
                        : network_->cached(rows, length);
    }
    void suit(Batching& batching) const override {
        // Enough rows to share each weight, and few enough for their keys and values to stay in
        // cache.
        if (weights_) batching.rows = 12;
        if (!weights_) batching.threads = 1;
    }

private:
    const Network* network_;
    std::optional<Weights> weights_;
};

class Transformer final : public SequenceNetwork {
public:
    Transformer(const TransformerShape& shape, const Dropout& dropout)
        : network_(shape, torch::kCPU), dropout_(dropout) {
        for (const auto& parameter : network_.named_parameters())
            register_parameter(parameter.key(), parameter.value());
    }

    Gradients gradients(std::span<const Example> batch, std::uint64_t seed) override {
        const std::vector<torch::Tensor> all = parameters();
        double tokens = 0;
        for (const Example& example : batch) tokens += static_cast<double>(example.targets.size());
        if (!use_kernels(all.front())) {
            const torch::Tensor loss = network_.loss(batch, dropout_) / tokens;
            return {loss.item<double>(), torch::autograd::grad({loss}, all)};
        }
        const TransformerShape& shape = network_.shape();
        const Weights weights(shape, pointers_to(shape, all), true);
        const std::size_t count = std::min<std::size_t>(at::get_num_threads(), batch.size());
        while (workers_.size() < count) workers_.push_back({.pass = Pass(shape)});
        std::vector<std::vector<std::size_t>> shares(count);
        std::vector<std::size_t> loads(count);
        for (std::size_t index = 0; index < batch.size(); ++index) {
            const auto idlest = std::ranges::min_element(loads);
            *idlest += batch[index].targets.size();
            shares[idlest - loads.begin()].push_back(index);
        }
        in_parallel(count, [&](std::size_t number) {
            Worker& worker = workers_[number];
            worker.loss = 0;
            for (const torch::Tensor& gradient : worker.gradients) gradient.zero_();
            while (worker.gradients.size() < all.size())
                worker.gradients.push_back(torch::zeros(all[worker.gradients.size()].sizes()));
            for (const std::size_t index : shares[number]) {
                check_interrupt();
                worker.loss +=
                    worker.pass.forward(weights, batch[index], dropout_, mix_seed(seed, index));
                worker.pass.backward(static_cast<float>(1 / tokens),
                                     pointers_to(shape, worker.gradients));
            }
        });
        Gradients total{workers_.front().loss / tokens, workers_.front().gradients};
        for (const Worker& worker : std::span(workers_).subspan(1, count - 1)) {
            total.nll += worker.loss / tokens;
            at::_foreach_add_(total.of_parameters, worker.gradients);
        }
        return total;
    }

    std::unique_ptr<FrozenNetwork> freeze() const override {
        return std::make_unique<Frozen>(network_);
    }

    std::vector<torch::Tensor> hidden_matrices() const override {
        std::vector<torch::Tensor> hidden;
        for (const LayerParameters<torch::Tensor>& layer : network_.tensors().layers) {
            hidden.insert(hidden.end(), {layer.project.weight, layer.merge.weight,
                                         layer.expand.weight, layer.contract.weight});
        }
        return hidden;
    }

private:
    struct Worker {
        Pass pass;
        std::vector<torch::Tensor> gradients{};
        double loss = 0;
    };

    Network network_;
    Dropout dropout_;
    std::vector<Worker> workers_;
};

} // namespace

std::shared_ptr<SequenceNetwork> make_transformer(const TransformerShape& shape,
                                                  const Dropout& dropout) {
    return std::make_shared<Transformer>(shape, dropout);
}

} // namespace rostrum::generators::transformer
