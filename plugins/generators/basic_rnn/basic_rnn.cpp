#include "kit/generator/sequence_generator.hpp"
#include "kit/networks/token_lstm.hpp"
#include "migration/rnns.hpp"

#include <optional>
#include <set>

namespace rostrum::generators {
namespace {

/// The latest token and, in a metre that the corpus had, the place in the bar.
class PlaceInBar final : public Copyable<PlaceInBar> {
public:
    PlaceInBar(int vocabulary, BarPositions places, const Setting& setting)
        : vocabulary_(vocabulary), places_(std::move(places)), style_(setting.style),
          step_(static_cast<std::size_t>(setting.first_step)) {}

    void accept(Token token) override {
        latest_ = token;
        ++step_;
    }

    void describe(CueList& cues) const override {
        cues.add_if_any(latest_, vocabulary_);
        cues.add_if_any(places_.at(style_, step_), places_.count());
    }

private:
    int vocabulary_;
    BarPositions places_;
    Style style_;
    std::size_t step_;
    Token latest_ = no_token;
};

struct BasicRnn : SequenceGenerator {
    static constexpr About about{
        .name = "basic_rnn",
        .version = 2,
        .summary = "Magenta's BasicRNN: an LSTM that writes a melody step by step.",
        .details = "Two layers of 128 over 38 tokens: hold, rest, or the onset of a pitch. It "
                   "learns from the top line of each piece, moved to C. Unlike the published "
                   "design, ours is also told each step's place in the bar, and so writes in any "
                   "metre of its corpus."};

    BasicRnn() { encoding = "melody"; }

    std::optional<bool> barlines;
    static constexpr auto params = std::tuple_cat(
        neural_params,
        std::tuple{
            steps_per_quarter_param(&BasicRnn::steps_per_quarter),
            param(&BasicRnn::barlines, "barlines",
                  "Tell the network its place in the bar; if unset, only in our own design")});

    using Sampling = MelodySampling;

    [[nodiscard]] LstmArchitecture architecture() const {
        return {.layers = layers.value_or(2), .width = width.value_or(128)};
    }
    void check() const { architecture().check(); }

    void lay_out(Value& state) const override {
        state["architecture"] = store_architecture(architecture());
        if (!barlines.value_or(!published())) return;
        std::vector<Style> metres = load_styles(StateField(state)["styles"]);
        std::set<std::pair<int, int>> seen;
        std::erase_if(metres, [&](const Style& style) {
            return !seen.emplace(style.numerator, style.denominator).second;
        });
        state["metres"] = store_styles(metres);
    }

    [[nodiscard]] Cues cues(const Value& state, const Tokeniser& tokeniser) const override {
        const int grid = load_tokenisation(state).steps_per_quarter;
        const StateField stored(state);
        const BarPositions places(stored.has("metres") ? load_grid_styles(stored["metres"], grid)
                                                       : std::vector<Style>{},
                                  grid);
        return [places, vocabulary = tokeniser.vocabulary()](const Setting& setting) {
            return std::make_unique<PlaceInBar>(vocabulary, places, setting);
        };
    }

    [[nodiscard]] std::shared_ptr<SequenceNetwork>
    network(const Value& state, const InputShape& inputs) const override {
        return make_token_lstm(load_architecture<LstmArchitecture>(state), inputs,
                               paper() ? 0.5 : 0.3);
    }

    [[nodiscard]] Recipe recipe(const Value& /*state*/) const override {
        Recipe made =
            paper() ? published_recipe(20'000, 512, 128, {.rate = 1e-3, .clip = 5})
                    : Recipe{.steps = 1500,
                             .length = 256,
                             .batch = 18,
                             .batch_tokens = SIZE_MAX,
                             .adam = {.rate = 1e-2, .beta2 = 0.99, .weight_decay = 0.2, .clip = 1},
                             .averaging = 0.99};
        // So that a primer in an unknown metre can be continued too.
        made.share_without_cues = 0.05;
        return made;
    }

    [[nodiscard]] Value state_of(const Model& model) const override {
        return migrated_state(
            model, [&](Value& state) { complete_basic_rnn(state, barlines.value_or(!paper())); });
    }
};

} // namespace
} // namespace rostrum::generators

ROSTRUM_PLUGINS(rostrum::generators::BasicRnn)
