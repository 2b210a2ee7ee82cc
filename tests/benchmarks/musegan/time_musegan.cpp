// time_musegan THREADS: prints, as JSON, the default network's size and its best times for a
// training step and for a phrase, from latents to notes.

#include "musegan/phrase_sampler.hpp"
#include "platform/process.hpp"

#include <fmt/format.h>

#include <chrono>

namespace {

using namespace rostrum::generators;
using namespace rostrum::generators::musegan;

double best_seconds(int rounds, const std::function<void()>& work) {
    double best = HUGE_VAL;
    for (int round = 0; round < rounds; ++round) {
        const auto start = std::chrono::steady_clock::now();
        work();
        best = std::min(
            best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return best;
}

} // namespace

int main(int argc, char** argv) try {
    rostrum::platform::keep_freed_memory();
    if (argc != 2) throw std::invalid_argument("usage: time_musegan THREADS");
    const Runtime runtime("cpu", std::stoi(argv[1]), 1);
    const GanConfig config = MuseGan().config();
    Gan gan(config);
    std::int64_t parameters = 0;
    for (const torch::Tensor& parameter : gan.parameters()) parameters += parameter.numel();

    const torch::Tensor real = empty_rolls(config.batch, config.grid, config.tracks)
                                   .bernoulli_(0.015)
                                   .to(working_type(runtime));
    GanTrainer trainer(gan);
    const double step =
        best_seconds(20, [&] { trainer.train_step([&] { return real.alias(); }, 0.5); });

    constexpr std::size_t batches = 8;
    const PhraseSampler sampler(gan, runtime, std::vector<Instrument>(config.tracks));
    const double sampling = best_seconds(8, [&] {
        in_parallel(batches, [&](std::size_t batch) {
            std::vector<torch::Tensor> latents(PhraseSampler::batch);
            for (std::size_t index = 0; index < latents.size(); ++index)
                latents[index] = latents_of(config, {}, batch, index, 1);
            std::ignore = sampler.sample(latents, {});
        });
    });
    fmt::println(R"({{"parameters": {}, "step": {}, "phrase": {}}})", parameters, step,
                 sampling / (batches * PhraseSampler::batch));
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
