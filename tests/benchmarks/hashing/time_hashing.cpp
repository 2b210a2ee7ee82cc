// time_hashing: prints, as JSON, the size of DSHL's default networks and their best times on one
// thread for a step of hashing and for a segment's two codes, both from notes.

#include "../best_seconds.hpp"
#include "deep_composer/trainer.hpp"
#include "platform/process.hpp"

#include <fmt/format.h>

using namespace rostrum::generators;
using namespace rostrum::generators::composer;

int main() try {
    rostrum::platform::keep_freed_memory();
    const Runtime runtime("cpu", 1, 1);
    rostrum::Random random(1);
    Strain strain;
    for (int at = 0; at < 4096 * pulses_per_quarter; at += pulses_per_quarter / 2) {
        strain.melody.push_back({at, at + pulses_per_quarter / 2, random.between(60, 79)});
        if (at % (2 * pulses_per_quarter) == 0)
            strain.chords.push_back({at, at + 2 * pulses_per_quarter, random.between(0, 23)});
    }
    const Dshl settings;
    const Database database({Tune{.strains = {strain}}}, settings);
    HashNetworks networks(settings.shape(16));
    std::int64_t parameters = 0;
    for (const auto& item : networks.named_parameters()) {
        if (item.key().find("next_") == std::string::npos) parameters += item->numel();
    }

    const Trainer trainer(settings, database, networks);
    const TrainingPairs pairs{database.pairs(), {}};
    Optimiser optimiser(networks.parameters(), {.weight_decay = 0.15});
    const double step = best_seconds(
        30, [&] { optimiser.minimise(trainer.hash_loss(0, pairs, {.seed = random.next()})); });
    networks.eval();
    const double encoding = best_seconds(8, [&] { networks.encode(database, 1); });
    fmt::println(R"({{"parameters": {}, "Training step": {}, "A segment's codes": {}}})",
                 parameters, step, encoding / static_cast<double>(database.entries().size()));
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
