#include "basic_rnn/recipe.hpp"
#include "kit/layers/lstm_decoder.hpp"
#include "kit/tokens/melody_io.hpp"
#include "kit/weights/weights.hpp"

#include <rostrum/generator.hpp>

#include <algorithm>
#include <optional>

namespace rostrum::generators {
namespace {

/// Some examples hide their barlines, so that a primer in an unknown metre can be continued too.
constexpr double share_trained_without_barlines = 0.05;

struct BasicRnn : NeuralParams {
    static constexpr About about{
        .name = "basic_rnn",
        .summary = "Magenta's BasicRNN: an LSTM that writes a melody step by step.",
        .details = "Two layers of 128 over 38 tokens: hold, rest, or the onset of a pitch. It "
                   "learns from the top line "
                   "of each piece, moved to C. Unlike the original, the small size is also told "
                   "each step's place in "
                   "the bar, and so writes in any metre of its corpus."};

    int steps_per_quarter = 4;
    std::optional<bool> barlines;
    static constexpr auto params = std::tuple_cat(
        neural_params,
        std::tuple{
            steps_per_quarter_param(&BasicRnn::steps_per_quarter),
            param(&BasicRnn::barlines, "barlines",
                  "Tell the network its place in the bar; if unset, only at the small size")});

    using Sampling = MelodySampling;
    static constexpr auto operations = sample_or_continue;

    [[nodiscard]] BarPositions positions(const MelodyState& state) const {
        return barlines.value_or(!paper()) ? BarPositions(state.styles, state.encoding)
                                           : BarPositions();
    }

    [[nodiscard]] TokenLstm make_network(const MelodyState& state, const Runtime& runtime) const {
        const int vocabulary = state.encoding.vocabulary();
        return make_token_lstm(basic_rnn_recipe(*this), vocabulary, positions(state).count(),
                               runtime);
    }

    [[nodiscard]] Trained train(const TrainJob& job) const {
        const Runtime runtime(device, job.host(), job.seed());
        MelodyData data = read_melody_data(job, {.steps_per_quarter = steps_per_quarter});
        const MelodyState state(data.trained.state, {.steps_per_quarter = steps_per_quarter});
        const BarPositions places = positions(state);
        const TokenRecipe recipe = basic_rnn_recipe(*this);
        TokenLstm network = make_network(state, runtime);

        const auto hints = [&](const Style& style) {
            return [&](std::size_t step) { return places.at(style, step); };
        };
        std::vector<TokenBatch> held_out;
        for (const Melody& melody : data.valid) {
            open_batch(held_out).add(melody.tokens, hints(melody.style));
        }
        const std::vector<Melody> examples =
            cut_at_barlines(data.train, recipe.length, steps_per_quarter);
        const auto draw = [&](const Step& step) {
            Random random(step.seed);
            TokenBatch batch;
            for (const std::size_t index : step.batch(recipe.batch, examples.size())) {
                if (random.uniform() < share_trained_without_barlines) {
                    batch.add(examples[index].tokens);
                } else {
                    batch.add(examples[index].tokens, hints(examples[index].style));
                }
            }
            return batch;
        };
        merge(data.trained.figures, train_token_lstm(job, *this, recipe, network, draw, held_out));
        return data.trained;
    }

    void sample(const Sampling& sampling, const SampleJob& job) const {
        const Runtime runtime(sampling_device(), job.host(), job.seed());
        const MelodyState state(job.model().state(), {.steps_per_quarter = steps_per_quarter});
        TokenLstm network = make_network(state, runtime);
        load_weights(*network, job.model().folder());

        const MelodyPrompts prompts = melody_prompts(job, state, sampling.bars);
        const BarPositions places = positions(state);
        const LstmConditions conditions{.symbol = [&](std::size_t request, std::size_t step) {
            return places.at(prompts.primers[request].style, step);
        }};
        emit_melodies(job,
                      sample_lstm(network->lstm, network->head, conditions, prompts.requests,
                                  sampling, batching_for(job.host())),
                      prompts.primers, state.encoding);
    }
};

} // namespace
} // namespace rostrum::generators

ROSTRUM_PLUGINS(rostrum::generators::BasicRnn)
