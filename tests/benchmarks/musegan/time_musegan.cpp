// time_musegan MODEL: prints, as JSON, a default model's size and its best times on one thread for
// a training step, and for phrases from latents to notes.

#include "../best_seconds.hpp"
#include "kit/weights/weights.hpp"
#include "musegan/gan.hpp"
#include "musegan/latents.hpp"
#include "musegan/phrase_writer.hpp"
#include "platform/process.hpp"

#include <fmt/format.h>

using namespace rostrum::generators;
using namespace rostrum::generators::musegan;

int main(int argc, char** argv) try {
    rostrum::platform::keep_freed_memory();
    if (argc != 2) throw std::invalid_argument("usage: time_musegan MODEL");
    const Runtime runtime("cpu", 1, 1);
    const GanConfig config(MuseGan().shape());
    Gan gan(config);
    load_weights(gan, argv[1]);
    std::int64_t parameters = 0;
    for (const torch::Tensor& parameter : gan.parameters()) parameters += parameter.numel();

    const PhraseWriter writer(*gan.generator());
    const auto sample = [&](std::size_t first, std::size_t count) {
        std::vector<float> latents;
        for (std::size_t index = first; index < first + count; ++index)
            add_latents(config, {}, 1, index, 1, latents);
        std::vector<Phrase> phrases = writer.write(latents, {});
        for (const Phrase& phrase : phrases) {
            for (const Roll& roll : phrase) std::ignore = read_notes(roll, &roll == phrase.data());
        }
        return phrases;
    };
    // The work depends on what a phrase plays, so one phrase's time is a mean too.
    constexpr std::size_t count = 256;
    const double many = best_seconds(8, [&] { sample(0, count); }) / count;
    const double one = best_seconds(4,
                                    [&] {
                                        for (std::size_t index = 0; index < count; ++index)
                                            sample(index, 1);
                                    }) /
                       count;

    const Recipe recipe;
    const std::vector<Phrase> real = sample(0, recipe.batch);
    GanTrainer trainer(gan, recipe);
    gan.train();
    const double step = best_seconds(
        12, [&] { trainer.train_step([&] { return music_of(real, config.grid); }, 0.5); });
    fmt::println(
        R"({{"parameters": {}, "Training step": {}, "One phrase": {}, "A phrase of many": {}}})",
        parameters, step, one, many);
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
