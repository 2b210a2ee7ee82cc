#include "kit/networks/network.hpp"

#include "kit/training/runtime.hpp"

#include <rostrum/random.hpp>

#include <cmath>
#include <numeric>

namespace rostrum::generators {
namespace {

torch::Tensor normal_weights(std::initializer_list<std::size_t> sizes, std::size_t precision) {
    return torch::randn(std::vector<std::int64_t>(sizes.begin(), sizes.end())) /
           std::sqrt(static_cast<double>(precision));
}

class Stepper final : public CachedNetwork {
public:
    Stepper(const Network& network, Pass pass) : network_(&network), pass_(std::move(pass)) {}

    std::span<float> step(const Inputs& inputs) override {
        return pass_.step(inputs, [this] { return network_->forward(pass_); });
    }
    void keep(std::span<const std::size_t> rows) override { pass_.keep(rows); }

private:
    const Network* network_;
    Pass pass_;
};

/// The summed loss of some passes, and its gradients. Those of unused parameters are undefined.
struct GradientSum {
    torch::Tensor loss;
    std::vector<torch::Tensor> gradients;

    void add(GradientSum more) {
        if (!loss.defined()) {
            *this = std::move(more);
            return;
        }
        loss = loss + more.loss;
        for (std::size_t i = 0; i < gradients.size(); ++i) {
            // Autograd may give one tensor for two parameters, so none is changed in place.
            if (more.gradients[i].defined()) gradients[i] = gradients[i] + more.gradients[i];
        }
    }
};

} // namespace

class Network::Frozen final : public FrozenNetwork {
public:
    explicit Frozen(const Network& network)
        : network_(&network), on_kernels_(use_kernels(network.parameters().front())) {}

    [[nodiscard]] double nll(std::span<const Example> examples) const override {
        const torch::NoGradGuard no_gradients;
        const OneThread alone;
        std::vector<std::size_t> all(examples.size());
        std::iota(all.begin(), all.end(), 0);
        double nats = 0;
        for (TokenBatch& batch : network_->passes_of(examples, all)) {
            Pass pass(std::move(batch), layouts_);
            nats += pass.nll(network_->forward(pass)).item<double>();
        }
        return nats;
    }

    [[nodiscard]] std::unique_ptr<CachedNetwork> start(std::size_t /*rows*/,
                                                       std::size_t length) const override {
        return std::make_unique<Stepper>(*network_, Pass::stepping(length, layouts_));
    }

    void suit(Batching& batching) const override {
        // A core wants enough rows to share each weight, and few enough for their keys and values
        // to stay in cache. A GPU wants as many as it can hold.
        if (on_kernels_) {
            batching.rows = network_->attends_ ? 12 : 96;
        } else {
            batching.rows = network_->attends_ ? 128 : 1024;
            batching.threads = 1;
        }
    }

private:
    const Network* network_;
    bool on_kernels_;
    std::shared_ptr<Layouts> layouts_ = make_layouts();
};

std::vector<TokenBatch> Network::passes_of(std::span<const Example> examples,
                                           std::span<const std::size_t> some) const {
    // An LSTM needs many sequences side by side. Other layers do best on rows that stay in cache.
    const std::size_t most_rows = !use_kernels(hidden_.empty() ? parameters().front() : hidden_[0])
                                      ? rows_on_a_gpu
                                  : recurs_ ? 16'384
                                            : 512;
    std::vector<TokenBatch> batches;
    for (const std::size_t index : some) {
        const Example& example = examples[index];
        if (batches.empty() || batches.back().targets.size() + example.targets.size() > most_rows)
            batches.emplace_back();
        batches.back().add(example);
    }
    return batches;
}

SequenceNetwork::Gradients Network::gradients(std::span<const Example> batch, std::uint64_t seed) {
    const std::vector<torch::Tensor> all = parameters();
    std::vector<std::int64_t> lengths;
    for (const Example& example : batch) lengths.push_back(std::ssize(example.targets));
    const auto tokens = static_cast<double>(std::reduce(lengths.begin(), lengths.end()));
    const std::shared_ptr<Layouts> layouts = make_layouts();

    // Each thread takes its examples forth and back by itself, and waits for no other.
    const auto hands = deal_to_threads(lengths, use_kernels(all.front()) ? free_threads() : 1);
    std::vector<GradientSum> sums(hands.size());
    in_parallel(hands.size(), [&](std::size_t hand) {
        const torch::AutoGradMode with_gradients(true);
        for (std::uint64_t number = 0; TokenBatch& some : passes_of(batch, hands[hand])) {
            Pass pass(std::move(some), layouts, mix_seed(mix_seed(seed, hand), number++));
            std::optional<Autocast> mixed(all.front().device());
            const torch::Tensor share = loss(pass) / tokens;
            mixed.reset();
            sums[hand].add({share.detach(), torch::autograd::grad({share}, all, {}, false, false,
                                                                  /*allow_unused=*/true)});
        }
    });
    GradientSum total;
    for (GradientSum& sum : sums) total.add(std::move(sum));
    return {total.loss.item<double>(), std::move(total.gradients)};
}

std::unique_ptr<FrozenNetwork> Network::freeze() const {
    return std::make_unique<Frozen>(*this);
}

Embedding Network::add_embedding(const std::string& name, std::size_t symbols, std::size_t width) {
    return {register_parameter(name, normal_weights({symbols, width}, width))};
}

Dense Network::add_dense(const std::string& name, std::size_t inputs, std::size_t outputs) {
    Dense layer = add_output(name, inputs, outputs);
    hidden_.push_back(layer.weight);
    return layer;
}

Dense Network::add_output(const std::string& name, std::size_t inputs, std::size_t outputs) {
    return {register_parameter(name + "_weight", normal_weights({outputs, inputs}, 3 * inputs)),
            register_parameter(name + "_bias", torch::zeros(static_cast<std::int64_t>(outputs)))};
}

Norm Network::add_norm(const std::string& name, std::size_t width) {
    return {register_parameter(name + "_gain", torch::ones(static_cast<std::int64_t>(width))),
            register_parameter(name + "_bias", torch::zeros(static_cast<std::int64_t>(width)))};
}

Attention Network::add_attention(const std::string& name, std::size_t heads, std::size_t key_width,
                                 std::size_t block, std::size_t distances) {
    TORCH_CHECK(heads > 0 && key_width % heads == 0, name, ": a width of ", key_width,
                " cannot be shared among ", heads, " heads");
    attends_ = true;
    const std::size_t size = key_width / heads;
    return {.heads = static_cast<std::int64_t>(heads),
            .key_width = static_cast<std::int64_t>(key_width),
            .block = static_cast<std::int64_t>(block),
            .distances = distances > 0 ? register_parameter(
                                             name, normal_weights({heads, distances, size}, size))
                                       : torch::Tensor()};
}

Lstm Network::add_lstm(const std::string& name, const LstmShape& shape) {
    TORCH_CHECK(!shape.bidirectional, name,
                ": a bidirectional LSTM would see what it is to predict");
    recurs_ = true;
    Lstm lstm = register_module(name, Lstm(shape));
    std::ranges::copy(lstm->matrices(), std::back_inserter(hidden_));
    return lstm;
}

void Network::add_network(const std::string& name, const std::shared_ptr<Network>& part) {
    register_module(name, part);
    std::ranges::copy(part->hidden_, std::back_inserter(hidden_));
    recurs_ = recurs_ || part->recurs_;
    attends_ = attends_ || part->attends_;
}

} // namespace rostrum::generators
