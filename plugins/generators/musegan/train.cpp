#include "common/neural/training.hpp"
#include "musegan/gan.hpp"
#include "musegan/rolls.hpp"
#include "musegan/training_set.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace rostrum::generators::musegan {
namespace {

torch::Tensor draw_rolls(const Phrases& phrases, const Shape& shape, int widest_shift,
                         Random& random) {
    torch::Tensor rolls = empty_rolls(shape.batch, shape.grid, shape.tracks);
    for (int index = 0; index < shape.batch; ++index) {
        const auto bars = phrases[random.below(phrases.size())];
        paint(bars, random.between(-widest_shift, widest_shift), shape.grid, rolls[index]);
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

Shape MuseGan::shape() const {
    const Variant variant = model == "jamming"    ? Variant::jamming
                            : model == "composer" ? Variant::composer
                                                  : Variant::hybrid;
    Shape shape = (paper() ? paper_shape : small_shape)(variant, static_cast<int>(tracks.size()));
    if (!given.empty()) shape.given_track = Ensemble(tracks).find(given).value();
    if (batch > 0) shape.batch = batch;
    return shape;
}

Trained MuseGan::train(const TrainJob& job) const {
    const TrainingSet set = read_training_set(job.corpus(), *this);
    const Value instruments = store_instruments(set.census.instruments());
    set.report(job.host(), "training pieces");
    const Runtime runtime(device, job.host().threads(), job.seed());
    Gan gan(shape());
    gan.to(runtime.device());
    Contest contest(gan);
    const auto play = [&](const Step& step) {
        Random random(step.seed);
        const auto draw = [&] {
            return draw_rolls(set.phrases, gan.shape(), transpose, random)
                .to(runtime.device(), working_type(runtime));
        };
        return contest.play_round(draw, step.progress);
    };
    Trained trained{
        Value::object({{"instruments", instruments}, {"styles", store_styles(set.styles)}}),
        Value::object({{"phrases", set.phrases.size()}})};
    merge(trained.figures, train_network(job, *this, gan,
                                         {{.steps = gan.shape().steps,
                                           .optimisers = contest.optimisers(),
                                           .update = play,
                                           .patience = 0}}));
    set.usage.record(trained.figures);
    return trained;
}

} // namespace rostrum::generators::musegan
