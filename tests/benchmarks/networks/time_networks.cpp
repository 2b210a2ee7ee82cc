// time_networks DATA FOLDER THREADS SEED NAME... trains and samples small networks, and prints a
// line of JSON for each. It leaves the first weights and the batches in FOLDER, for the peer to do
// the same work. With one thread it reads processor time, otherwise the wall clock.

#include "kit/generator/sequence_generator.hpp"
#include "kit/weights/weights.hpp"
#include "music_vae/objective.hpp"
#include "platform/process.hpp"
#include "support/plugins.hpp"

#include <corpus/corpus.hpp>
#include <support/json_text.hpp>

#include <fmt/format.h>

#include <ctime>

// The plugins' own structs, so that what is timed follows their defaults.
#undef ROSTRUM_PLUGINS
#define ROSTRUM_PLUGINS(...)
#include "basic_rnn/basic_rnn.cpp"
#include "music_transformer/music_transformer.cpp"
#include "performance_rnn/performance_rnn.cpp"

namespace rostrum::generators {
namespace {

namespace fs = std::filesystem;
using Examples = std::vector<Example>;

constexpr int held_out_batches = 4;
constexpr std::size_t sampled_length = 256;

double seconds_for(const std::function<void()>& work) {
    const auto read_clock = [] {
        timespec now{};
        clock_gettime(at::get_num_threads() == 1 ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC,
                      &now);
        return static_cast<double>(now.tv_sec) + (static_cast<double>(now.tv_nsec) * 1e-9);
    };
    const double start = read_clock();
    work();
    return read_clock() - start;
}

double tokens_in(const Examples& batch) {
    double tokens = 0;
    for (const Example& example : batch) tokens += static_cast<double>(example.targets.size());
    return tokens;
}

/// One network, as the benchmark drives it.
struct Contestant {
    const torch::nn::Module* network = nullptr;
    AdamOptions adam;
    int steps = 0;
    /// Draws the step's batch, learns from it and returns it.
    std::function<Examples(const Step&)> update;
    /// Returns one of the held-out batches, and adds its NLL to `nats`.
    std::function<Examples(int number, double& nats)> score;
    std::function<void(std::size_t pieces)> sample;
};

struct Bench {
    fs::path data;
    fs::path folder;
    std::uint64_t seed = 0;

    /// Calls `use` with jobs for the training pieces and for every tenth piece, which is held out.
    void with_jobs(const char* corpus,
                   const std::function<void(const TrainJob&, const TrainJob&)>& use) const {
        std::array<std::vector<Score>, 2> parts;
        int index = 0;
        corpus::Corpus::open(data / corpus).for_each([&](const Piece& piece) {
            parts.at(++index % 10 == 0 ? 1 : 0).emplace_back().assign(piece);
        });
        const registry::Services services;
        const rostrum_host host = registry::lend(services);
        const std::array streams{test::stream_of(parts[0]), test::stream_of(parts[1]),
                                 test::stream_of({})};
        const registry::LentCorpus train(streams[0], services);
        const registry::LentCorpus held_out(streams[1], services);
        const registry::LentCorpus none(streams[2], services);
        const rostrum_train_job first{
            .size = sizeof first, .host = &host, .corpus = train.get(), .valid = none.get()};
        rostrum_train_job second = first;
        second.corpus = held_out.get();
        use(TrainJob(first), TrainJob(second));
    }

    void run(const std::string& name, const Contestant& contestant, Value figures) const {
        NamedTensors stored = clone(weights_of(*contestant.network));
        // A row for each position: the cues, the echo, the target.
        const auto store = [&](const char* part, int number, const Examples& batch) {
            for (int index = 0; const auto& [inputs, targets, first_position] : batch) {
                const auto columns = [&](const Tokens& values) {
                    return torch::tensor(values, torch::kLong)
                        .view({std::ssize(targets), std::ssize(values) / std::ssize(targets)});
                };
                stored[fmt::format("{}/{}/{:04}", part, number, index++)] = torch::cat(
                    {columns(inputs.symbols), columns(inputs.echoes), columns(targets)}, 1);
            }
        };
        std::vector<double> rates;
        for (int index = 0; index < contestant.steps; ++index) {
            const Step step{index, static_cast<double>(index) / contestant.steps,
                            (1000 * seed) + index};
            torch::manual_seed(step.seed);
            Examples batch;
            const double seconds = seconds_for([&] { batch = contestant.update(step); });
            rates.push_back(tokens_in(batch) / seconds);
            store("train", index, batch);
        }
        double nats = 0;
        double tokens = 0;
        for (int number = 0; number < held_out_batches; ++number) {
            torch::manual_seed(number);
            const Examples batch = contestant.score(number, nats);
            tokens += tokens_in(batch);
            store("valid", number, batch);
        }
        write_safetensors(folder / (name + ".safetensors"), stored);

        const auto sampling_rate = [&](std::size_t pieces, int rounds) {
            double best = HUGE_VAL;
            while (rounds-- > 0)
                best = std::min(best, seconds_for([&] { contestant.sample(pieces); }));
            return static_cast<double>(pieces * sampled_length) / best;
        };
        std::ranges::sort(rates);
        const AdamOptions& adam = contestant.adam;
        merge(figures, Value::object({{"name", name},
                                      {"seed", seed},
                                      {"rate", adam.rate},
                                      {"beta2", adam.beta2},
                                      {"weight_decay", adam.weight_decay},
                                      {"clip", adam.clip},
                                      {"training", rates[rates.size() / 2]},
                                      {"nll", nats / tokens},
                                      {"one", sampling_rate(1, 5)},
                                      {"many", sampling_rate(256, 2)}}));
        fmt::println("{}", to_json(figures));
    }

    void time(const std::string& name, const SequenceGenerator& generator, const char* corpus,
              int steps, const Value& dropout) const {
        with_jobs(corpus, [&](const TrainJob& job, const TrainJob& held_out_job) {
            Value state = Value::object(
                {{"tokeniser", store_architecture(generator.tokenisation_for(job, false))}});
            const auto tokeniser = generator.tokeniser(state);
            const Dataset dataset(job, *tokeniser);
            const Dataset held_out(held_out_job, *tokeniser);
            merge(state, dataset.trained.state);
            generator.lay_out(state);
            const SequenceModel model =
                generator.build(state, Runtime("cpu", at::get_num_threads(), 1));
            SequenceNetwork& network = *model.network;
            network.start_from(model.draw_batch(dataset, 0));
            Optimiser optimiser(network.parameters(), model.recipe.adam, network.hidden_matrices());

            const auto update = [&](const Step& step) {
                Examples batch = model.draw_batch(dataset, step.index);
                optimiser.apply(network.gradients(batch, step.seed).of_parameters,
                                warm_cosine(step.progress));
                return batch;
            };
            const auto score = [&](int number, double& nats) {
                Examples batch = model.draw_batch(held_out, number);
                nats += network.freeze()->nll(batch);
                return batch;
            };
            const auto sample = [&](std::size_t pieces) {
                SamplingTask task;
                task.settings.resize(pieces);
                while (task.requests.size() < pieces)
                    task.requests.push_back(
                        {.seed = task.requests.size(), .length = sampled_length});
                std::ignore = model.write(task, {}, {.threads = at::get_num_threads()});
            };
            run(name, {&network, model.recipe.adam, steps, update, score, sample},
                Value::object({{"dropout", dropout},
                               {"architecture", state["architecture"]},
                               {"vocabulary", tokeniser->vocabulary()}}));
        });
    }

    void time_vae() const {
        with_jobs("nottingham", [&](const TrainJob& job, const TrainJob& held_out_job) {
            const VaeRecipe recipe = vae_recipe({}, 16, false);
            const Windows train = read_windows(job, recipe.shape).train;
            const Windows held_out = read_windows(held_out_job, recipe.shape).train;
            const auto draw = [&](const Windows& windows, std::int64_t index) {
                return windows.at(Step{index}.batch(recipe.batch, windows.size()));
            };
            const auto as_examples = [](const std::vector<Tokens>& windows) {
                Examples batch;
                batch.reserve(windows.size());
                for (const Tokens& window : windows) batch.push_back({.targets = window});
                return batch;
            };
            torch::manual_seed(1);
            Vae network(recipe.shape, recipe.dropout);
            network->start_from(draw(train, 0));
            Optimiser optimiser(network->parameters(), recipe.adam, network->matrices());

            const auto update = [&](const Step& step) {
                const std::vector<Tokens> windows = draw(train, step.index);
                update_vae(network, optimiser, recipe, windows, step);
                return as_examples(windows);
            };
            const auto score = [&](int number, double& nats) {
                const torch::NoGradGuard no_gradients;
                network->eval();
                const std::vector<Tokens> windows = draw(held_out, number);
                nats += VaePass(network, windows).nll.item<double>();
                return as_examples(windows);
            };
            const auto sample = [&](std::size_t pieces) {
                std::vector<std::uint64_t> seeds(pieces);
                std::iota(seeds.begin(), seeds.end(), 0);
                std::ignore = network->write(torch::randn({std::ssize(seeds), recipe.shape.latent}),
                                             seeds, {}, {.threads = at::get_num_threads()});
            };
            run("music_vae", {network.get(), recipe.adam, 36, update, score, sample},
                Value::object({{"dropout", recipe.dropout}}));
        });
    }

    void time(const std::string& name) const {
        if (name == "basic_rnn") return time(name, BasicRnn(), "nottingham", 40, 0.3);
        if (name == "performance_rnn") return time(name, PerformanceRnn(), "piano", 16, 0);
        if (name == "music_vae") return time_vae();
        if (name != "music_transformer") throw Error("no network is called " + name);
        const transformer::Dropout dropout =
            transformer::small_size({.encoding = "voices"}).dropout;
        time(name, transformer::MusicTransformer(), "chorales/train", 40,
             Value::object({{"cues", double{dropout.cues}},
                            {"residual", double{dropout.residual}},
                            {"attention", double{dropout.attention}}}));
    }
};

} // namespace
} // namespace rostrum::generators

int main(int count, char** arguments) try {
    rostrum::platform::keep_freed_memory();
    using namespace rostrum::generators;
    if (count < 6)
        throw std::runtime_error("usage: time_networks DATA FOLDER THREADS SEED NAME...");
    const Runtime runtime("cpu", std::stoi(arguments[3]), 1);
    const Bench bench{arguments[1], arguments[2], std::stoul(arguments[4])};
    for (int name = 5; name < count; ++name) bench.time(arguments[name]);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
