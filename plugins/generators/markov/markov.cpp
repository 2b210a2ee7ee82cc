#include "kit/tokenisers/dataset.hpp"
#include "kit/tokenisers/tokenisation.hpp"
#include "kit/tokens/melody_io.hpp"
#include "markov/chain.hpp"
#include "markov/token_file.hpp"

#include <rostrum/generator.hpp>

#include <support/files.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>

namespace rostrum::generators {
namespace {

constexpr int order_without_held_out_data = 8;

void unpack_into(std::vector<Tokens>& sequences, std::span<const PackedSequence> more) {
    for (const PackedSequence& sequence : more) sequences.push_back(sequence.unpack().tokens);
}

std::vector<Tokens> training_tokens(const Model& model, const Tokeniser& tokeniser) {
    return parse_tokens(read_file(fs::path(model.folder()) / tokens_file), tokeniser.vocabulary());
}

Chain load_chain(const Value& state, std::span<const Tokens> sequences, int vocabulary,
                 const Host& host) {
    return {sequences, vocabulary, StateField(state)["order"].integer(0, Chain::highest_order),
            host};
}

/// Each token adds at most one context of 36 bytes an order, so this keeps a chain near 1 GiB.
int affordable_order(std::span<const Tokens> sequences) {
    std::size_t tokens = 0;
    for (const Tokens& sequence : sequences) tokens += sequence.size();
    return static_cast<int>(
        std::clamp<std::size_t>((std::size_t{1} << 25) / tokens, 4, Chain::highest_order));
}

/// The order with the best held-out NLL, short of those at which the chain recalls its training
/// melodies: their NLL is then under half the held-out one, and its samples replay them.
int best_order(const Chain& chain, std::span<const Tokens> training,
               std::span<const double> held_out_nlls, const Host& host) {
    const std::size_t count = std::min<std::size_t>(training.size(), 200);
    std::vector<Tokens> some(count);
    for (std::size_t i = 0; i < count; ++i) some[i] = training[i * training.size() / count];
    const std::vector<double> own_nlls = chain.nll_by_order(some, host);
    std::size_t orders = 1;
    while (orders < own_nlls.size() && 2 * own_nlls[orders] >= held_out_nlls[orders]) ++orders;
    const auto allowed = held_out_nlls.first(orders);
    return static_cast<int>(std::ranges::min_element(allowed) - allowed.begin());
}

class ChainDecoder final : public Decoder {
public:
    ChainDecoder(const Chain& chain, int vocabulary, std::size_t rows)
        : chain_(&chain), vocabulary_(static_cast<std::size_t>(vocabulary)), histories_(rows) {}

    std::span<float> step(std::span<const Token> latest) override {
        logits_.resize(latest.size() * vocabulary_);
        for (std::size_t row = 0; row < latest.size(); ++row) {
            Tokens& history = histories_[row];
            history.push_back(latest[row]);
            if (history.size() > chain_->order()) {
                history.erase(history.begin());
            }
            chain_->predict(history, std::span(logits_).subspan(row * vocabulary_, vocabulary_));
        }
        std::ranges::transform(logits_, logits_.begin(),
                               [](float probability) { return std::log(probability); });
        return logits_;
    }

    void keep(std::span<const std::size_t> rows) override {
        histories_ = keep_rows(histories_, 1, rows);
    }

private:
    const Chain* chain_;
    std::size_t vocabulary_;
    std::vector<Tokens> histories_;
    std::vector<float> logits_;
};

struct Markov {
    static constexpr About about{
        .name = "markov",
        .summary = "A Markov chain over melody steps: the baseline that a network has to beat.",
        .details = "Predicts each step of the top line from the steps before it, falling back on "
                   "shorter contexts by "
                   "modified Kneser-Ney smoothing. It reads the same tokens as basic_rnn, so their "
                   "`valid_nll` can be "
                   "compared. It knows no barlines."};

    std::optional<int> order;
    int steps_per_quarter = 4;
    static constexpr std::tuple params{
        param(&Markov::order, "order",
              "The most steps of context; if unset, the order up to 32 with the best held-out NLL "
              "that does not replay the training melodies")
            .range(0, Chain::highest_order),
        steps_per_quarter_param(&Markov::steps_per_quarter)};

    using Sampling = MelodySampling;
    static constexpr auto operations = sample_or_continue;
    /// Fine-tuning counts the model's melodies together with the new ones.
    static constexpr bool fine_tunes = true;

    [[nodiscard]] std::shared_ptr<const Tokeniser> tokeniser() const {
        return melody_tokeniser({.steps_per_quarter = steps_per_quarter});
    }

    [[nodiscard]] Trained train(const TrainJob& job) const {
        const auto melodies = tokeniser();
        Dataset data(job, *melodies);
        std::vector<Tokens> sequences;
        if (job.has_base()) sequences = training_tokens(job.base(), *melodies);
        unpack_into(sequences, data.train);
        write_file(fs::path(job.model_folder()) / tokens_file, format_tokens(sequences));

        int chosen = order.value_or(order_without_held_out_data);
        if (!data.held_out.empty()) {
            std::vector<Tokens> held_out;
            unpack_into(held_out, data.held_out);
            const int deepest = order.value_or(affordable_order(sequences));
            const Chain chain(sequences, melodies->vocabulary(), deepest, job.host());
            const std::vector<double> nlls = chain.nll_by_order(held_out, job.host());
            chosen = order ? *order : best_order(chain, sequences, nlls, job.host());
            data.trained.figures["valid_nll"] = nlls[static_cast<std::size_t>(chosen)];
            data.trained.figures["valid_nll_by_order"] = nlls;
        }
        data.trained.state["order"] = chosen;
        data.trained.figures["order"] = chosen;
        return data.trained;
    }

    void sample(const Sampling& sampling, const SampleJob& job) const {
        const auto melodies = tokeniser();
        Value state = job.model().state();
        const std::vector<Tokens> sequences = training_tokens(job.model(), *melodies);
        const Chain chain = load_chain(state, sequences, melodies->vocabulary(), job.host());
        // A model of 0.1.0 stored no pitches, and a fine-tuned one only those of its last corpus.
        count_pitches({}, sequences | std::views::transform(
                                          [](const Tokens& tokens) { return Melody{tokens, {}}; }))
            .store(state);
        const SamplingTask task = melodies->prepare(job, state, sampling);
        const auto make_decoder = [&](std::span<const std::size_t> requests) {
            return std::make_unique<ChainDecoder>(chain, melodies->vocabulary(), requests.size());
        };
        task.emit(
            sample_sequences(make_decoder, task.requests, sampling, batching_for(job.host())));
    }

    [[nodiscard]] auto scorer(const Model& model, Host host) const {
        const auto melodies = tokeniser();
        const std::shared_ptr<const Chain> chain(new Chain(load_chain(
            model.state(), training_tokens(model, *melodies), melodies->vocabulary(), host)));
        return [melodies, chain](const Piece& piece) {
            Usage unreported;
            Likelihood sum{};
            for (const Sequence& sequence : tokenise(piece, *melodies, unreported)) {
                sum.nats += chain->nats_by_order(sequence.tokens).at(chain->order());
                sum.tokens += sequence.tokens.size();
            }
            return sum;
        };
    }
};

} // namespace
} // namespace rostrum::generators

ROSTRUM_PLUGINS(rostrum::generators::Markov)
