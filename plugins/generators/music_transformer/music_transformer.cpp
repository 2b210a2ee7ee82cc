#include "kit/tokenisers/parts.hpp"
#include "kit/tokens/melody_io.hpp"
#include "kit/weights/weights.hpp"
#include "music_transformer/learner.hpp"
#include "music_transformer/writer.hpp"

#include <rostrum/generator.hpp>

#include <fmt/format.h>

#include <optional>

namespace rostrum::generators::transformer {
namespace {

struct MusicTransformer : NeuralParams {
    static constexpr About about{
        .name = "music_transformer",
        .summary =
            "The Music Transformer: relative attention over melodies, voices or performances.",
        .details = "Huang et al. (2019). It writes from scratch and continues primers. Trained "
                   "with `given`, it instead "
                   "accompanies a melody or writes a melody over chords, and the output keeps what "
                   "was given."};

    std::string encoding = "auto";
    std::string given = "none";
    std::string attention = "relative";
    std::optional<int> block;
    std::optional<bool> cues;
    int steps_per_quarter = 4;
    static constexpr auto params = std::tuple_cat(
        neural_params,
        std::tuple{param(&MusicTransformer::encoding, "encoding",
                         "The tokens; auto takes the narrowest that holds most of the corpus")
                       .choices("auto,melody,voices,performance"),
                   param(&MusicTransformer::given, "given",
                         "The part that primers will supply: the melody, to accompany; or the "
                         "chords, to write a melody over")
                       .choices("none,melody,chords"),
                   param(&MusicTransformer::attention, "attention",
                         "Positions as learned distances, or as sinusoids alone")
                       .choices("relative,plain"),
                   param(&MusicTransformer::block, "block",
                         "A token attends to its own block and the one before; a multiple of 64. "
                         "If unset, it follows the size")
                       .range(64, 4096),
                   param(&MusicTransformer::cues, "cues",
                         "Tell the network the beat, the sounding notes and what a repeat would "
                         "bring; if unset, only at the small size"),
                   steps_per_quarter_param(&MusicTransformer::steps_per_quarter)});

    struct Sampling : MelodySampling {
        std::optional<double> seconds;
        static constexpr auto params = std::tuple_cat(
            MelodySampling::params, std::tuple{param(&Sampling::seconds, "seconds",
                                                     "New music to write in the performance "
                                                     "encoding, which has no bars; 30 if unset")
                                                   .range(1, 3600)});

        /// Both may be given, so that one node can sample models of either kind.
        void check_unit(std::string_view encoding) const {
            const bool counts_seconds = encoding == "performance";
            if (counts_seconds ? bars > 0 && !seconds : seconds && bars == 0) {
                throw UsageError(fmt::format(
                    "this model has the {} encoding, on which `{}` has no effect; set `{}`",
                    encoding, counts_seconds ? "bars" : "seconds",
                    counts_seconds ? "seconds" : "bars"));
            }
        }
    };

    static constexpr std::array operations{
        sample_or_continue[0], sample_or_continue[1],
        Operation{"accompany",
                  "Adds the missing part to each primer. A model trained with `given` does this "
                  "with any primers.",
                  "primers"}};

    /// `texture` is the corpus's, or the one that training settled on.
    Recipe recipe_for(const Texture& texture) const {
        return Recipe({.encoding = texture.encoding,
                       .voices = texture.voices,
                       .steps_per_quarter = steps_per_quarter,
                       .given = given != "none",
                       .paper = paper(),
                       .relative = attention == "relative",
                       .cues = cues,
                       .block = block});
    }

    Texture choose_texture(const TrainJob& job) const {
        if (encoding != "auto" && given != "none" &&
            (encoding == "melody") != (given == "chords")) {
            throw UsageError(given == "chords"
                                 ? "given=chords writes a melody, so it needs the melody encoding"
                                 : "given=melody writes the other parts, so it needs the voices or "
                                   "performance encoding");
        }
        if (given == "chords") return {"melody"};
        if (encoding != "auto" && encoding != "voices") return {encoding};
        Texture texture = find_texture(job.corpus(), given == "melody");
        if (encoding == "voices") return {encoding, texture.voices};
        job.host().info(fmt::format("using the {} encoding", texture.encoding));
        return texture;
    }

    Trained train(const TrainJob& job) const {
        const Runtime runtime(device, job.host(), job.seed());
        const Texture texture = choose_texture(job);
        const Recipe recipe = recipe_for(texture);
        const Dataset dataset = recipe.encoding->read(job);
        Network network(recipe.shape, runtime.device());

        Trained trained = dataset.trained;
        trained.state["encoding"] = texture.encoding;
        trained.state["voices"] = texture.voices;
        trained.figures["encoding"] = texture.encoding;
        merge(trained.figures, train_transformer(job, *this, recipe, dataset, network));
        return trained;
    }

    void sample(const Sampling& sampling, const SampleJob& job) const {
        if (given == "none" && job.operation() == "accompany") {
            throw UsageError(
                "this model cannot accompany: train one with given=melody or given=chords");
        }
        if (given != "none" && !job.input("primers")) {
            throw UsageError(fmt::format(
                "this model was trained with given={0}, so it needs primers that hold the {0}",
                given));
        }
        const Value state = job.model().state();
        const Texture texture = load_texture(StateField(state));
        sampling.check_unit(texture.encoding);
        const Runtime runtime(sampling_device(), job.host(), job.seed());
        const Recipe recipe = recipe_for(texture);
        Network network(recipe.shape, runtime.device());
        load_weights(network, job.model().folder());

        const SamplingTask task = recipe.encoding->prepare(
            job, {.bars = sampling.bars, .seconds = sampling.seconds.value_or(30)});
        task.emit(write_sequences(network, recipe, task, sampling, batching_for(job.host())));
    }
};

} // namespace
} // namespace rostrum::generators::transformer

ROSTRUM_PLUGINS(rostrum::generators::transformer::MusicTransformer)
