#include "kit/training/training.hpp"
#include "kit/weights/architecture.hpp"
#include "migration/musegan.hpp"
#include "musegan/gan.hpp"
#include "musegan/training_set.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace rostrum::generators::musegan {

void MuseGan::check() const {
    const Ensemble ensemble(tracks);
    if (!given.empty() && (!ensemble.find(given) || tracks.size() < 2)) {
        throw UsageError(fmt::format("given is '{}', but must be one of two or more tracks: {}",
                                     given, fmt::join(tracks, ", ")));
    }
    if (layers) {
        throw UsageError("layers has no meaning for musegan, which has a layer for each division "
                         "of the bar; set width instead");
    }
}

Shape MuseGan::shape() const {
    return {.model = model,
            .tracks = static_cast<int>(tracks.size()),
            .given_track = given.empty() ? -1 : Ensemble(tracks).find(given).value(),
            .published = published(),
            .has_compass = !published(),
            .width = width.value_or(paper()       ? 512
                                    : published() ? 64
                                                  : 128)};
}

Shape MuseGan::shape_of(const Model& trained) const {
    const Value state = migrated_state(trained, [&](Value& old) { complete_0_1_0(old, *this); });
    const auto stored = load_architecture<Shape>(state);
    const StateField fields = StateField(state)["architecture"];
    fields["tracks"].expect(shape().tracks);
    fields["given_track"].expect(shape().given_track);
    return stored;
}

Recipe MuseGan::recipe() const {
    Recipe recipe;
    if (paper()) {
        recipe = {.batch = 64,
                  .critic_updates = 5,
                  .generator_rate = 2e-4,
                  .critic_rate = 2e-4,
                  .steps = 50'000};
    }
    if (batch > 0) recipe.batch = *batch;
    return recipe;
}

Trained MuseGan::train(const TrainJob& job) const {
    const Shape architecture = job.has_base() ? shape_of(job.base()) : shape();
    const GanConfig config(architecture);
    Recipe game = recipe();
    const double rate = rate_for(job, game.generator_rate);
    game.critic_rate *= rate / game.generator_rate;
    game.generator_rate = rate;
    const TrainingSet set = read_training_set(job.corpus(), *this, config.grid);
    const Value instruments = store_instruments(set.statistics.instruments());
    set.report(job.host(), "training pieces");
    const Runtime runtime(device, job.host(), job.seed());
    Gan gan(config);
    gan.to(runtime.device());
    GanTrainer trainer(gan, game);
    const auto play = [&](const Step& step) {
        Random random(step.seed);
        const auto draw = [&] {
            std::vector<Phrase> phrases(game.batch);
            for (Phrase& phrase : phrases) {
                const auto bars = set.phrases[random.below(set.phrases.size())];
                phrase =
                    paint(bars, random.between(-transpose, transpose), config.grid, config.tracks);
            }
            return music_of(phrases, config.grid).with([&](const torch::Tensor& view) {
                return view.to(runtime.device());
            });
        };
        return trainer.train_step(draw, step.progress);
    };
    Trained trained{Value::object({{"architecture", store_architecture(architecture)},
                                   {"instruments", instruments},
                                   {"styles", store_styles(set.styles)}}),
                    Value::object({{"phrases", set.phrases.size()}})};
    merge(trained.figures, train_network(job, *this, gan,
                                         {{.steps = game.steps,
                                           .optimisers = trainer.optimisers(),
                                           .update = play,
                                           .patience = 0}}));
    set.usage.record(trained.figures);
    return trained;
}

} // namespace rostrum::generators::musegan
