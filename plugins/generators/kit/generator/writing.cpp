#include "kit/generator/sequence_model.hpp"

#include <algorithm>

namespace rostrum::generators {
namespace {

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

std::vector<Tokens> SequenceModel::write(const SamplingTask& task, const Sampling& sampling,
                                         Batching batching) const {
    const std::unique_ptr<FrozenNetwork> frozen = network->freeze();
    frozen->suit(batching);
    const auto make_decoder = [&](std::span<const std::size_t> requests) {
        std::vector<Cursor> cursors;
        std::size_t length = 0;
        for (const std::size_t request : requests) {
            cursors.emplace_back(cues(task.settings[request]));
            length = std::max(length, task.requests[request].length);
        }
        return std::make_unique<CuedDecoder>(frozen->start(requests.size(), length),
                                             std::move(cursors));
    };
    return sample_sequences(make_decoder, task.requests, sampling, batching);
}

} // namespace rostrum::generators
