#include "kit/generator/sequence_model.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace rostrum::generators {
namespace {

/// Held-out sequences, in batches that give each thread some work. Cues are made as they are
/// needed, since they take many times the room of the tokens.
class HeldOut {
public:
    /// Takes every `stride`th sequence, and at most `length` tokens of each.
    HeldOut(std::span<const PackedSequence> sequences, std::size_t stride, std::size_t length)
        : length_(length) {
        const auto threads = static_cast<std::size_t>(at::get_num_threads());
        std::size_t tokens = 0;
        for (std::size_t index = 0; index < sequences.size(); index += stride) {
            if (batches_.empty() ||
                (tokens >= tokens_a_thread * threads && batches_.back().size() % threads == 0)) {
                batches_.emplace_back();
                tokens = 0;
            }
            batches_.back().push_back(&sequences[index]);
            tokens += std::min(sequences[index].tokens.size(), length);
        }
    }

    [[nodiscard]] NllSum nll(const SequenceModel& model, const ForEachBatch& batches) const {
        const std::unique_ptr<FrozenNetwork> frozen = model.network->freeze();
        const std::size_t threads =
            use_kernels(model.network->parameters()[0]) ? free_threads() : 1;
        NllSum total;
        batches(batches_.size(), [&](std::size_t number) {
            const auto& batch = batches_[number];
            std::vector<std::int64_t> lengths;
            lengths.reserve(batch.size());
            for (const PackedSequence* each : batch)
                lengths.push_back(
                    static_cast<std::int64_t>(std::min(each->tokens.size(), length_)));
            const auto hands = deal_to_threads(lengths, threads);
            std::vector<NllSum> sums(hands.size());
            in_parallel(hands.size(), [&](std::size_t hand) {
                std::vector<Sequence> sequences;
                for (const std::size_t index : hands[hand])
                    sequences.push_back(batch[index]->unpack(0, length_));
                sums[hand] = model.nll(*frozen, sequences);
            });
            for (const NllSum& sum : sums) total += sum;
        });
        return total;
    }

    static constexpr std::size_t tokens_a_thread = 4096;

private:
    std::size_t length_;
    std::vector<std::vector<const PackedSequence*>> batches_;
};

std::size_t count_tokens(std::span<const PackedSequence> sequences, std::size_t most_of_each) {
    std::size_t tokens = 0;
    for (const PackedSequence& each : sequences)
        tokens += std::min(each.tokens.size(), most_of_each);
    return tokens;
}

void hide_cues(Example& example) {
    std::vector<std::int32_t>& symbols = example.inputs.symbols;
    const std::size_t cues = symbols.size() / example.inputs.size();
    for (std::size_t at = 0; at < symbols.size(); ++at) {
        if (at % cues != 0) symbols[at] = no_token;
    }
}

} // namespace

NllSum SequenceModel::nll(const FrozenNetwork& frozen, std::span<const Sequence> sequences) const {
    NllSum sum;
    // Windows are scored side by side, some at a time.
    std::vector<Example> windows;
    std::size_t scored = 0;
    for (const Sequence& sequence : sequences) {
        Cursor cursor(cues(sequence.setting));
        for (std::span rest = sequence.tokens; !rest.empty();) {
            check_interrupt();
            const auto window = rest.first(std::min(rest.size(), recipe.window));
            windows.push_back(cursor.read(window));
            sum.tokens += window.size();
            rest = rest.subspan(window.size());
            if (sum.tokens - scored < rows_on_a_gpu) continue;
            sum.nats += frozen.nll(std::exchange(windows, {}));
            scored = sum.tokens;
        }
    }
    sum.nats += frozen.nll(windows);
    return sum;
}

std::vector<Example> SequenceModel::draw_batch(const Dataset& dataset, std::uint64_t seed) const {
    Random random(seed);
    std::vector<Example> batch;
    // Stopping a little short spares one thread a whole excerpt more than the others.
    for (std::size_t tokens = recipe.length / 2;
         batch.empty() || (batch.size() < recipe.batch && tokens < recipe.batch_tokens);
         tokens += batch.back().targets.size()) {
        const Excerpt excerpt = dataset.draw(random, recipe.length);
        const std::span all = excerpt.sequence.tokens;
        Cursor cursor(cues(excerpt.sequence.setting));
        for (const Token token : all.first(excerpt.lead)) cursor.accept(token);
        batch.push_back(
            cursor.read(all.subspan(excerpt.lead), excerpt.first_position % recipe.window));
        if (random.uniform() < recipe.share_without_cues) hide_cues(batch.back());
    }
    return batch;
}

Value SequenceModel::train(const TrainJob& job, const NeuralParams& params,
                           const Dataset& dataset) const {
    network->start_from(draw_batch(dataset, 0));
    Optimiser optimiser(network->parameters(), recipe.adam,
                        recipe.muon ? network->hidden_matrices() : std::vector<torch::Tensor>{});
    Phase phase{.steps = recipe.steps, .optimisers = {&optimiser}, .averaging = recipe.averaging};
    phase.update = [&](const Step& step) {
        const auto [loss, gradients] =
            network->gradients(draw_batch(dataset, step.seed), step.seed);
        return std::isfinite(loss) && optimiser.apply(gradients, recipe.rate_scale(step))
                   ? loss
                   : std::numeric_limits<double>::quiet_NaN();
    };
    if (params.steps > 0) phase.validations = std::clamp(params.steps / 150, 2, phase.validations);
    if (dataset.held_out.empty()) return train_network(job, params, *network, {phase});

    // The checks take an even spread, so that they stay a small part of training.
    constexpr std::size_t watched_tokens = 80'000;
    constexpr std::size_t opening = HeldOut::tokens_a_thread;
    const HeldOut watched(dataset.held_out,
                          (count_tokens(dataset.held_out, opening) / watched_tokens) + 1, opening);
    const HeldOut all(dataset.held_out, 1, SIZE_MAX);
    phase.validate = [&](const ForEachBatch& batches) {
        return watched.nll(*this, batches).mean();
    };
    const FinalPass score_all{
        .batches = (count_tokens(dataset.held_out, SIZE_MAX) / opening / at::get_num_threads()) + 1,
        .run = [&](const ForEachBatch& batches) { return all.nll(*this, batches).figures(); }};
    return train_network(job, params, *network, {phase}, {score_all});
}

} // namespace rostrum::generators
