#include "kit/layers/lstm_decoder.hpp"
#include "kit/tokens/performance_io.hpp"
#include "kit/tokens/usage.hpp"
#include "kit/weights/weights.hpp"
#include "performance_rnn/recipe.hpp"
#include "performance_rnn/reminder.hpp"

#include <rostrum/generator.hpp>

namespace rostrum::generators {
namespace {

/// The same for both sizes, so that their held-out figures can be compared.
constexpr std::size_t held_out_window = 512;

struct PerformanceRnn : NeuralParams {
    static constexpr About about{.name = "performance_rnn",
                                 .summary = "Magenta's PerformanceRNN: an LSTM that plays "
                                            "polyphonic music with timing and dynamics.",
                                 .details = "Writes 388 kinds of event: note on, note off, time "
                                            "shifts of 10 ms to 1 s, and 32 velocities. The "
                                            "pedal lengthens the notes that it learns from. A "
                                            "generated note ends within five seconds."};

    static constexpr auto params = neural_params;

    struct Sampling : generators::Sampling {
        double seconds = 30;
        static constexpr auto params = std::tuple_cat(
            sampling_params,
            std::tuple{param(&Sampling::seconds, "seconds", "New music to write").range(1, 3600)});
    };
    static constexpr auto operations = sample_or_continue;

    [[nodiscard]] Trained train(const TrainJob& job) const {
        const Runtime runtime(device, job.host(), job.seed());
        performance::Data data = performance::read_data(job);
        const TokenRecipe recipe = performance_rnn_recipe(*this);
        TokenLstm network = make_token_lstm(recipe, performance::vocabulary,
                                            paper() ? 0 : reminder_symbols, runtime);

        const auto add = [&](TokenBatch& batch, const Tokens& events) {
            paper() ? batch.add(events) : add_with_reminders(batch, events);
        };
        std::vector<TokenBatch> held_out;
        for (const performance::TimedNotes& piece : data.valid) {
            for (const Tokens& window : performance::windows({&piece, 1}, held_out_window)) {
                add(open_batch(held_out), window);
            }
        }
        const performance::Examples examples(data.train);
        const auto draw = [&](const Step& step) {
            Random random(step.seed);
            TokenBatch batch;
            while (batch.lengths.size() < recipe.batch) {
                add(batch, examples.draw(random, recipe.length));
            }
            return batch;
        };
        merge(data.trained.figures, train_token_lstm(job, *this, recipe, network, draw, held_out));
        return data.trained;
    }

    void sample(const Sampling& sampling, const SampleJob& job) const {
        const Runtime runtime(sampling_device(), job.host(), job.seed());
        TokenLstm network = make_token_lstm(performance_rnn_recipe(*this), performance::vocabulary,
                                            paper() ? 0 : reminder_symbols, runtime);
        load_weights(*network, job.model().folder());
        const performance::Prompts prompts = performance::make_prompts(job, sampling.seconds);
        performance::emit(job,
                          sample_lstm(network->lstm, network->head,
                                      {.reminder = paper() ? nullptr : oldest_sounding},
                                      prompts.requests, sampling, batching_for(job.host())),
                          prompts, sampling.seconds);
    }
};

} // namespace
} // namespace rostrum::generators

ROSTRUM_PLUGINS(rostrum::generators::PerformanceRnn)
