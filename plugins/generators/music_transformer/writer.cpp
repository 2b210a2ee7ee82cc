#include "music_transformer/writer.hpp"

#include "music_transformer/cpu/cached.hpp"

#include <algorithm>
#include <optional>

namespace rostrum::generators::transformer {
namespace {

/// Enough to share each weight among several rows, and few enough for their keys and values to stay
/// in cache.
constexpr std::size_t rows_on_a_core = 12;

class CuedDecoder final : public Decoder {
public:
    CuedDecoder(std::unique_ptr<CachedNetwork> network, std::vector<Cursor> cursors)
        : network_(std::move(network)), cursors_(std::move(cursors)) {}

    std::span<float> step(std::span<const Token> latest) override {
        inputs_.symbols.clear();
        inputs_.echoes.clear();
        for (std::size_t row = 0; row < latest.size(); ++row) {
            if (latest[row] != no_token) cursors_[row].accept(latest[row]);
            cursors_[row].describe(inputs_);
        }
        return network_->step(inputs_);
    }

    void keep(std::span<const std::size_t> rows) override {
        network_->keep(rows);
        keep_whole_rows(cursors_, rows);
    }

private:
    std::unique_ptr<CachedNetwork> network_;
    std::vector<Cursor> cursors_;
    Inputs inputs_;
};

} // namespace

std::vector<Tokens> write_sequences(const Network& network, const Recipe& recipe,
                                    const SamplingTask& task, const Sampling& sampling,
                                    Batching batching) {
    // One token at a time, the kernels beat ATen even on a processor that has to emulate bf16.
    std::optional<Weights> weights;
    if (network.tensors().embedding.is_cpu()) {
        weights.emplace(network.shape(), pointers_to(network.shape(), network.parameters()), false);
        batching.rows = rows_on_a_core;
    } else {
        batching.threads = 1;
    }
    const auto make_decoder = [&](std::span<const std::size_t> requests) {
        std::vector<Cursor> cursors;
        std::size_t length = 0;
        for (const std::size_t request : requests) {
            cursors.push_back(recipe.cursor(task.settings[request]));
            length = std::max(length, task.requests[request].length);
        }
        return std::make_unique<CuedDecoder>(
            weights ? cached_on_kernels(*weights, requests.size(), length)
                    : network.cached(requests.size(), length),
            std::move(cursors));
    };
    return sample_sequences(make_decoder, task.requests, sampling, batching);
}

} // namespace rostrum::generators::transformer
