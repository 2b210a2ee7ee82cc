#include "migration/music_transformer.hpp"
#include "kit/generator/sequence_generator.hpp"
#include "music_transformer/network.hpp"
#include "music_transformer/sizes.hpp"

#include <fmt/format.h>

#include <optional>

namespace rostrum::generators::transformer {
namespace {

struct MusicTransformer : SequenceGenerator {
    static constexpr About about{
        .name = "music_transformer",
        .version = 2,
        .summary = "The Music Transformer: relative attention over tunes, voices, arrangements or "
                   "performances.",
        .details = "Huang et al. (2019). It writes whole tunes and songs to a planned form, and "
                   "continues primers. A model of arrangements also adds tracks and fills in bars. "
                   "Trained with `given`, it instead accompanies a melody or writes a melody over "
                   "chords, and the output keeps what was given."};

    std::string attention = "relative";
    std::optional<int> block;
    std::optional<bool> musical_cues;
    int members = 1;
    static constexpr auto params = std::tuple_cat(
        size_params, SequenceGenerator::params,
        std::tuple{given_param,
                   param(&MusicTransformer::attention, "attention",
                         "Positions as learned distances, or as sinusoids alone")
                       .choices("relative,plain"),
                   param(&MusicTransformer::block, "block",
                         "A token attends to its own block and the one before; a multiple of 64. "
                         "If unset, it follows the size")
                       .range(64, 4096),
                   param(&MusicTransformer::musical_cues, "cues",
                         "Tell the network the beat, the sounding notes and what a repeat would "
                         "bring; if unset, only in our own design"),
                   param(&MusicTransformer::members, "members",
                         "Networks that learn side by side and predict together. On a small "
                         "corpus, more of them help where a larger one does not")
                       .range(1, most_members)});

    static constexpr std::array operations{
        sample_or_continue[0], sample_or_continue[1],
        Operation{"accompany",
                  "Adds the missing part to each primer. A model trained with `given` does this "
                  "with any primers.",
                  "primers"},
        Operation{"infill",
                  "Writes the bars `fill` of each primer anew, and keeps the rest. It needs a "
                  "model of arrangements.",
                  "primers"}};

    void check() const { architecture_for({}).check(); }

    bool has_cues() const override { return musical_cues.value_or(!published()); }
    bool is_relative() const { return attention == "relative"; }

    Size size_for(const Tokenisation& tokens) const {
        return paper() ? paper_size(tokens, is_relative()) : small_size(tokens);
    }

    Architecture architecture_for(const Tokenisation& tokens) const {
        Architecture made{size_for(tokens).dimensions, has_cues()};
        made.members = members;
        made.layers = layers.value_or(made.layers);
        made.block = block.value_or(made.block);
        if (width && std::cmp_not_equal(*width, made.width)) {
            made.feed_forward = made.feed_forward / made.width * *width;
            made.width = made.key_width = *width;
            made.heads = made.width / 32;
        }
        if (!paper()) made.distances = 2 * made.block;
        if (!is_relative()) made.distances = 0;

        if (published()) {
            made.embedding_scale = std::sqrt(static_cast<float>(made.width));
            made.sinusoid_scale = 1;
            made.tied = true;
        } else {
            made.sinusoid_scale = is_relative() ? 0 : 0.3F;
            made.echoes = made.musical_cues && tokens.encoding != "performance";
        }
        return made;
    }

    void lay_out(Value& state) const override {
        state["architecture"] = store_architecture(architecture_for(load_tokenisation(state)));
    }

    Cues cues(const Value& state, const Tokeniser& tokeniser) const override {
        return cues_of(tokeniser, load_architecture<Architecture>(state).musical_cues);
    }

    std::shared_ptr<SequenceNetwork> network(const Value& state,
                                             const InputShape& inputs) const override {
        auto shape = load_architecture<Architecture>(state);
        shape.vocabulary = inputs.vocabulary;
        shape.cues = inputs.cues;
        shape.symbols = inputs.symbols;
        Dropout dropout = size_for(load_tokenisation(state)).dropout;
        if (!shape.musical_cues) dropout.cues = 0;
        return make_transformer(shape, dropout);
    }

    Recipe recipe(const Value& state) const override {
        const Tokenisation tokens = load_tokenisation(state);
        Recipe made = size_for(tokens).recipe;
        // An excerpt must reach every distance that sampling will.
        made.length = std::max(
            made.length, std::min(2 * load_architecture<Architecture>(state).block, made.window));
        if (tokens.encoding == "performance") made.window = made.length;
        // A few songs are soon learnt by heart.
        if (tokens.encoding == "arrangement" && !paper())
            made.steps = std::clamp<std::int64_t>(15 * state["layouts"].size(), 1000, made.steps);
        return made;
    }

    Value state_of(const Model& model) const override {
        return migrated_state(model, [&](Value& state) {
            complete_transformer(state, *this, *this, is_relative(), block, musical_cues);
        });
    }

    void sample(const Sampling& sampling, const SampleJob& job) const {
        if (given == "none" && job.operation() == "accompany" &&
            load_tokenisation(state_of(job.model())).encoding != "arrangement") {
            throw UsageError(
                "this model cannot accompany: train one with given=melody or given=chords");
        }
        if (given != "none" && !job.input("primers")) {
            throw UsageError(fmt::format(
                "this model was trained with given={0}, so it needs primers that hold the {0}",
                given));
        }
        SequenceGenerator::sample(sampling, job);
    }
};

} // namespace
} // namespace rostrum::generators::transformer

ROSTRUM_PLUGINS(rostrum::generators::transformer::MusicTransformer)
