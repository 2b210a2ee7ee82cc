#include "kit/generator/sequence_generator.hpp"
#include "kit/networks/token_lstm.hpp"
#include "migration/rnns.hpp"
#include "performance_rnn/reminder.hpp"

namespace rostrum::generators {
namespace {

struct Architecture : LstmArchitecture {
    std::string cues = "none";

    static constexpr auto params = std::tuple_cat(
        LstmArchitecture::params,
        std::tuple{param(&Architecture::cues, "cues", "").choices("none,oldest,sounding")});
};

struct PerformanceRnn : SequenceGenerator {
    static constexpr About about{.name = "performance_rnn",
                                 .version = 2,
                                 .summary = "Magenta's PerformanceRNN: an LSTM that plays "
                                            "polyphonic music with timing and dynamics.",
                                 .details = "Writes 388 kinds of event: note on, note off, time "
                                            "shifts of 10 ms to 1 s, and 32 velocities. The "
                                            "pedal lengthens the notes that it learns from. A "
                                            "generated note ends within five seconds."};

    PerformanceRnn() { encoding = "performance"; }

    static constexpr auto params = neural_params;

    struct Sampling : SequenceSampling {
        static constexpr auto params = std::tuple_cat(sampling_params, std::tuple{seconds_param});
    };

    [[nodiscard]] Architecture architecture() const {
        return {{.layers = layers.value_or(paper() ? 3 : 2),
                 .width = width.value_or(paper() ? 512 : 256)},
                published() ? "none" : "sounding"};
    }
    void check() const { architecture().check(); }

    void lay_out(Value& state) const override {
        state["architecture"] = store_architecture(architecture());
    }

    [[nodiscard]] Cues cues(const Value& state, const Tokeniser& /*tokeniser*/) const override {
        return [kind = load_architecture<Architecture>(state).cues](const Setting&) {
            return std::make_unique<Reminder>(kind);
        };
    }

    [[nodiscard]] std::shared_ptr<SequenceNetwork>
    network(const Value& state, const InputShape& inputs) const override {
        return make_token_lstm(load_architecture<Architecture>(state), inputs, 0);
    }

    [[nodiscard]] Recipe recipe(const Value& /*state*/) const override {
        Recipe made =
            paper() ? published_recipe(50'000, 512, 64, {.rate = 1e-3, .clip = 3})
                    : Recipe{.steps = 3000,
                             .length = 384,
                             .batch = 18,
                             .batch_tokens = SIZE_MAX,
                             .adam = {.rate = 8e-3, .beta2 = 0.99, .weight_decay = 0.03, .clip = 1},
                             .averaging = 0.99};
        // The same for both sizes, so that their held-out figures can be compared.
        made.window = 512;
        return made;
    }

    [[nodiscard]] Value state_of(const Model& model) const override {
        return migrated_state(model,
                              [&](Value& state) { complete_performance_rnn(state, paper()); });
    }
};

} // namespace
} // namespace rostrum::generators

ROSTRUM_PLUGINS(rostrum::generators::PerformanceRnn)
