#include "kit/training/training.hpp"
#include "musegan/gan.hpp"
#include "musegan/rolls.hpp"
#include "musegan/training_set.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace rostrum::generators::musegan {
namespace {

torch::Tensor draw_rolls(const Phrases& phrases, const GanConfig& config, int widest_shift,
                         Random& random) {
    torch::Tensor rolls = empty_rolls(config.batch, config.grid, config.tracks);
    for (int index = 0; index < config.batch; ++index) {
        const auto bars = phrases[random.below(phrases.size())];
        paint(bars, random.between(-widest_shift, widest_shift), config.grid, rolls[index]);
    }
    return rolls;
}

} // namespace

void MuseGan::check() const {
    const Ensemble ensemble(tracks);
    if (!given.empty() && (!ensemble.find(given) || tracks.size() < 2)) {
        throw UsageError(fmt::format("given is '{}', but must be one of two or more tracks: {}",
                                     given, fmt::join(tracks, ", ")));
    }
}

GanConfig MuseGan::config() const {
    const Variant variant = model == "jamming"    ? Variant::jamming
                            : model == "composer" ? Variant::composer
                                                  : Variant::hybrid;
    GanConfig config =
        (paper() ? paper_config : small_config)(variant, static_cast<int>(tracks.size()));
    if (!given.empty()) config.given_track = Ensemble(tracks).find(given).value();
    if (batch > 0) config.batch = batch;
    return config;
}

Trained MuseGan::train(const TrainJob& job) const {
    const TrainingSet set = read_training_set(job.corpus(), *this);
    const Value instruments = store_instruments(set.statistics.instruments());
    set.report(job.host(), "training pieces");
    const Runtime runtime(device, job.host(), job.seed());
    Gan gan(config());
    gan.to(runtime.device());
    GanTrainer trainer(gan);
    const auto play = [&](const Step& step) {
        Random random(step.seed);
        const auto draw = [&] {
            return draw_rolls(set.phrases, gan.config(), transpose, random)
                .to(runtime.device(), working_type(runtime));
        };
        return trainer.train_step(draw, step.progress);
    };
    Trained trained{
        Value::object({{"instruments", instruments}, {"styles", store_styles(set.styles)}}),
        Value::object({{"phrases", set.phrases.size()}})};
    merge(trained.figures, train_network(job, *this, gan,
                                         {{.steps = gan.config().steps,
                                           .optimisers = trainer.optimisers(),
                                           .update = play,
                                           .patience = 0}}));
    set.usage.record(trained.figures);
    return trained;
}

} // namespace rostrum::generators::musegan
