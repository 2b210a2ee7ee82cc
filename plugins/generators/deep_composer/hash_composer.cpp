#include "deep_composer/hash_composer.hpp"

#include "deep_composer/song_writer.hpp"
#include "deep_composer/store.hpp"
#include "deep_composer/trainer.hpp"
#include "kit/training/runtime.hpp"
#include "kit/weights/architecture.hpp"
#include "kit/weights/weights.hpp"
#include "migration/deep_composer.hpp"

#include <fmt/format.h>

namespace rostrum::generators::composer {
namespace {

std::vector<Tune> read_tunes(const Corpus& corpus, const Selection& selection, Usage& usage) {
    std::vector<Tune> tunes;
    corpus.map(
        [&](const Piece& piece) {
            std::pair<std::optional<Tune>, Usage> read;
            read.first = read_tune(piece, selection, read.second);
            return read;
        },
        [&](std::pair<std::optional<Tune>, Usage> read) {
            if (read.first) tunes.push_back(std::move(*read.first));
            usage += read.second;
        });
    return tunes;
}

/// The sixteenths of the longest segment, in whole beats. Of a bar over eight beats the networks
/// read the nearer part.
int steps_to_read(const Database& database) {
    int pulses = 0;
    for (const Entry& entry : database.entries()) pulses = std::max(pulses, entry.kind.pulses());
    return 4 * std::clamp((pulses + pulses_per_quarter - 1) / pulses_per_quarter, fewest_beats_read,
                          most_beats_read);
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

/// Encodes the database, and stores it with its codes.
Trained index_database(const TrainJob& job, HashNetworks& networks, const Database& database,
                       const Usage& usage) {
    const int count = networks.shape().networks;
    Trained trained{save_database(database, networks.encode(database, count), job.model_folder()),
                    count_segments(database, count > 1)};
    trained.state["architecture"] = store_architecture(networks.shape());
    usage.record(trained.figures);
    return trained;
}

/// Deals the tunes out to small databases, so that validation can stop when time runs out.
std::vector<Database> held_out_batches(std::vector<Tune> tunes, const Structure& structure) {
    constexpr std::size_t most_tunes = 128;
    std::vector<std::vector<Tune>> dealt((tunes.size() + most_tunes - 1) / most_tunes);
    for (std::size_t index = 0; index < tunes.size(); ++index)
        dealt[index % dealt.size()].push_back(std::move(tunes[index]));
    std::vector<Database> batches;
    for (std::vector<Tune>& some : dealt) {
        if (batches.emplace_back(std::move(some), structure, check_interrupt).pairs().empty())
            batches.pop_back();
    }
    return batches;
}

} // namespace

void HashComposer::check() const {
    Selection::check();
    Structure::check();
    shape(4 * most_beats_read).check();
    if (batch == 1)
        throw UsageError("batch must be at least 2, since a batch's other pairs are the negatives");
}

NetworkShape HashComposer::shape(int sixteenths) const {
    return {.networks = networks,
            .steps = sixteenths,
            .steps_per_read = published() ? 1 : 4,
            .hidden = width.value_or(paper() ? 256 : 128),
            .layers = layers.value_or(1),
            .digits = digits,
            .draws_forms = !published() && networks > 1};
}

NetworkShape HashComposer::shape_of(const Model& trained) const {
    const Value state = migrated_state(trained, [&](Value& old) { complete_0_1_0(old, *this); });
    const auto stored = load_architecture<NetworkShape>(state);
    StateField(state)["architecture"]["networks"].expect(networks);
    return stored;
}

Trained HashComposer::train(const TrainJob& job) const {
    const Runtime runtime(device, job.host(), job.seed());
    Usage usage;
    Usage held_out_usage;
    const Database database(read_tunes(job.corpus(), *this, usage), *this, check_interrupt);
    usage.report(job.host(), "training pieces", describe());
    if (database.pairs().empty()) {
        throw Error(fmt::format("the {} usable tunes hold {} segments, and none follows another. "
                                "Needed: a melody of two "
                                "segments, each four beats or a bar long",
                                database.tunes().size(), database.entries().size()));
    }
    const std::vector<Database> held_out =
        held_out_batches(read_tunes(job.valid(), *this, held_out_usage), *this);
    if (held_out.empty())
        job.host().warn("no held-out tune is usable, so successor_auc is undefined");

    HashNetworks hashing(job.has_base() ? shape_of(job.base()) : shape(steps_to_read(database)));
    hashing.to(runtime.device());
    const Value progress = train_networks(job, *this, database, held_out, hashing);
    Trained trained = index_database(job, hashing, database, usage);
    trained.figures["successor_auc"] = nullptr;
    merge(trained.figures, progress);
    return trained;
}

Trained HashComposer::extend(const TrainJob& job) const {
    const Runtime runtime(sampling_device(), job.host(), job.seed());
    Usage usage;
    const Database added(read_tunes(job.corpus(), *this, usage), *this, check_interrupt);
    usage.report(job.host(), "new pieces", describe());
    std::vector<Tune> tunes =
        load_database(job.base().state(), job.base().folder(), networks).tunes;
    tunes.insert(tunes.end(), added.tunes().begin(), added.tunes().end());

    HashNetworks hashing(shape_of(job.base()));
    load_weights(hashing, job.base().folder());
    save_weights(hashing, job.model_folder());
    hashing.to(runtime.device());
    Trained trained =
        index_database(job, hashing, Database(std::move(tunes), *this, check_interrupt), usage);
    // The networks have not learnt from the new tunes, so those serve as held-out ones.
    trained.figures["design"] = published() ? "published" : "own";
    trained.figures["successor_auc"] = successor_auc(added, hashing.encode(added, networks));
    return trained;
}

void HashComposer::sample(SongOptions options, const SampleJob& job) const {
    const NetworkShape trained = shape_of(job.model());
    if (!options.form) options.form = trained.draws_forms ? "corpus" : "none";
    Stored stored = load_database(job.model().state(), job.model().folder(), networks);
    const Database database(std::move(stored.tunes), *this,
                            [&] { job.host().throw_if_cancelled(); });
    if (database.courses().empty() ||
        stored.codes.of(beginning).forward.size() != database.entries().size()) {
        throw Error("the model is damaged: its codes do not belong to its tunes");
    }
    stored.codes.digits = trained.digits;
    const Composer composer(database, stored.codes, *this);
    job.host().parallel_for(job.count(), [&](std::size_t index) {
        job.host().throw_if_cancelled();
        job.emit(index, write_song(composer.compose(options, job.seed(index)), database).view());
    });
}

} // namespace rostrum::generators::composer
