#include "deep_composer/hash_composer.hpp"

#include "common/neural/runtime.hpp"
#include "common/neural/weights.hpp"
#include "deep_composer/song_writer.hpp"
#include "deep_composer/store.hpp"
#include "deep_composer/trainer.hpp"

#include <fmt/format.h>

namespace rostrum::generators::composer {
namespace {

std::vector<Tune> read_tunes(const Corpus& corpus, const Selection& selection, Usage& usage) {
    std::vector<Tune> tunes;
    corpus.for_each([&](const Piece& piece) {
        if (auto tune = read_tune(piece, selection, usage)) tunes.push_back(std::move(*tune));
    });
    return tunes;
}

/// The sixteenths of the longest segment, in whole beats. Of a bar over eight beats the networks
/// read the nearer part.
int steps_to_read(const Database& database) {
    int pulses = 0;
    for (const Entry& entry : database.entries())
        pulses = std::max(pulses, entry.segment.kind.pulses());
    return 4 * std::clamp((pulses + pulses_per_quarter - 1) / pulses_per_quarter, 2, 8);
}

NetworkShape shape_of(const HashComposer& settings, int steps) {
    NetworkShape shape{.networks = settings.networks, .steps = steps, .digits = settings.digits};
    if (settings.paper()) {
        shape.steps_per_read = 1;
        shape.hidden = 256;
    }
    return shape;
}

Value count_segments(const Database& database, bool has_sections) {
    Value figures = Value::object(
        {{"segments", database.entries().size()}, {"pairs", database.pairs().size()}});
    if (!has_sections) return figures;
    constexpr std::array names{"beginning_segments", "middle_segments", "end_segments",
                               "final_segments"};
    for (const Section section : sections) {
        figures[names.at(section)] =
            std::ranges::count_if(database.entries(), [&](const Entry& entry) {
                return (entry.groups >> section & 1U) != 0;
            });
    }
    figures["closing_segments"] = std::ranges::count(database.entries(), true, &Entry::closes);
    return figures;
}

/// Encodes and stores the database, and scores the codes on tunes that the networks have not
/// learned from.
Trained finish(const TrainJob& job, HashNetworks& networks, const Database& database,
               const Database& unseen, const Usage& usage) {
    const int count = networks.shape().networks;
    Trained trained{save_database(database, networks.encode(database, count), job.model_folder()),
                    Value::object()};
    trained.state["steps"] = networks.shape().steps;
    trained.figures["successor_auc"] = successor_auc(unseen, networks.encode(unseen, count));
    merge(trained.figures, count_segments(database, count > 1));
    usage.record(trained.figures);
    return trained;
}

} // namespace

void HashComposer::check() const {
    Selection::check();
    Structure::check();
}

Trained HashComposer::train(const TrainJob& job) const {
    Usage usage;
    Usage held_out_usage;
    const Database database(read_tunes(job.corpus(), *this, usage), *this);
    usage.report(job.host(), "training pieces", describe());
    if (database.pairs().empty()) {
        throw Error(fmt::format("the {} usable tunes hold {} segments, and none follows another. "
                                "Needed: a melody of two "
                                "segments, each four beats or a bar long",
                                database.tunes().size(), database.entries().size()));
    }
    const Database held_out(read_tunes(job.valid(), *this, held_out_usage), *this);
    if (held_out.pairs().empty())
        job.host().warn("no held-out tune is usable, so successor_auc is undefined");

    const Runtime runtime(device, job.host().threads(), job.seed());
    HashNetworks hashing(shape_of(*this, steps_to_read(database)));
    hashing.to(runtime.device());
    const Value progress = train_networks(job, *this, *this, database, held_out, hashing);
    Trained trained = finish(job, hashing, database, held_out, usage);
    merge(trained.figures, progress);
    return trained;
}

Trained HashComposer::extend(const TrainJob& job) const {
    Usage usage;
    const Database added(read_tunes(job.corpus(), *this, usage), *this);
    usage.report(job.host(), "new pieces", describe());
    const Value state = job.base().state();
    std::vector<Tune> tunes = load_database(state, job.base().folder()).tunes;
    tunes.insert(tunes.end(), added.tunes().begin(), added.tunes().end());

    const Runtime runtime(sampling_device(), job.host().threads(), job.seed());
    HashNetworks hashing(shape_of(*this, static_cast<int>(state["steps"].integer())));
    load_weights(hashing, job.base().folder());
    save_weights(hashing, job.model_folder());
    hashing.to(runtime.device());
    return finish(job, hashing, Database(std::move(tunes), *this), added, usage);
}

void HashComposer::sample(const Plan& plan, const SampleJob& job) const {
    Stored stored = load_database(job.model().state(), job.model().folder());
    const Database database(std::move(stored.tunes), *this);
    if (stored.codes.of(beginning).forward.size() != database.entries().size()) {
        throw Error("the model's codes do not belong to its tunes; train it again");
    }
    const Composer composer(database, stored.codes, *this);
    job.host().parallel_for(job.count(), [&](std::size_t index) {
        job.host().throw_if_cancelled();
        job.emit(index, write_song(composer.compose(plan, job.seed(index)), database).view());
    });
}

} // namespace rostrum::generators::composer
