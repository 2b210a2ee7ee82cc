// time_rnns DATA FOLDER THREADS trains and samples the small recurrent networks. For each it prints
// its name, training tokens a second, held-out NLL, and sampled tokens a second for 1 and 256
// pieces. It leaves the initial weights and the batches in FOLDER, for the peer to do the same
// work. With one thread it reads processor time, otherwise the wall clock.

#include "basic_rnn/recipe.hpp"
#include "generators/rig/generator_rig.hpp"
#include "kit/tokens/melody_reader.hpp"
#include "kit/tokens/performance_io.hpp"
#include "kit/weights/weights.hpp"
#include "music_vae/objective.hpp"
#include "music_vae/windows.hpp"
#include "performance_rnn/recipe.hpp"
#include "performance_rnn/reminder.hpp"
#include "platform/process.hpp"

#include <corpus/corpus.hpp>

#include <fmt/format.h>

#include <ctime>

namespace rostrum::generators {
namespace {

namespace fs = std::filesystem;

constexpr int untimed_steps = 3;
constexpr int held_out_batches = 4;
constexpr std::size_t sampled_length = 256;

double clock_seconds() {
    timespec now{};
    clock_gettime(at::get_num_threads() == 1 ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

/// One network's run. Its batches are made beforehand, for both sides.
struct Run {
    std::string name;
    std::vector<TokenBatch> train{};
    std::vector<TokenBatch> valid{};
    std::vector<double> step_starts{};

    /// `make` adds a batch of held-out or of training pieces.
    void make_batches(int steps, const std::function<TokenBatch(bool held_out)>& make) {
        while (std::ssize(train) < steps) train.push_back(make(false));
        while (valid.size() < held_out_batches) valid.push_back(make(true));
        step_starts.resize(train.size());
    }

    const TokenBatch& start(const Step& step) {
        step_starts[step.index] = clock_seconds();
        return train[step.index];
    }

    void store(const fs::path& folder, const torch::nn::Module& network, double dropout,
               const AdamOptions& adam) const {
        NamedTensors all = weights_of(network);
        all["recipe"] =
            torch::tensor({dropout, adam.rate, adam.beta2, adam.weight_decay, adam.clip});
        for (const auto& [part, batches] : {std::pair("train", &train), {"valid", &valid}}) {
            for (std::size_t i = 0; const TokenBatch& batch : *batches) {
                const std::string prefix = fmt::format("{}.{}.", part, i++);
                all[prefix + "lengths"] = torch::tensor(batch.lengths);
                all[prefix + "symbols"] = torch::tensor(batch.symbols, torch::kLong).view({-1, 2});
                all[prefix + "targets"] = torch::tensor(batch.targets);
            }
        }
        write_safetensors(folder / (name + ".safetensors"), all);
    }

    void report(double nll, const std::function<void(std::size_t)>& sample) const {
        std::size_t tokens = 0;
        for (std::size_t i = untimed_steps; i + 1 < train.size(); ++i)
            tokens += train[i].targets.size();
        const auto speed = [&](std::size_t pieces, int repeats) {
            const double began = clock_seconds();
            for (int repeat = 0; repeat < repeats; ++repeat) sample(pieces);
            return static_cast<double>(repeats * pieces * sampled_length) /
                   (clock_seconds() - began);
        };
        sample(1);
        fmt::print("{} {} {} {} {}\n", name,
                   tokens / (step_starts.back() - step_starts[untimed_steps]), nll, speed(1, 10),
                   speed(256, 1));
    }
};

struct Bench {
    fs::path data;
    fs::path folder;
    Runtime runtime;
    Random random{1};

    /// Every tenth piece is held out, and goes to index 1.
    template <class Item, class Read>
    std::array<std::vector<Item>, 2> read(const char* corpus, Read items_of) const {
        std::array<std::vector<Item>, 2> parts;
        int index = 0;
        corpus::Corpus::open(data / corpus).for_each([&](const Piece& piece) {
            std::ranges::move(items_of(piece),
                              std::back_inserter(parts[++index % 10 == 0 ? 1 : 0]));
        });
        return parts;
    }

    template <class Item> const Item& any_of(const std::vector<Item>& items) {
        return items[random.below(items.size())];
    }

    static Value train(const std::function<Value(const TrainJob&)>& body) {
        Value figures;
        test::GeneratorRig().with_train_job([&](const TrainJob& job) { figures = body(job); });
        return figures;
    }

    void time_rnn(Run& run, const TokenRecipe& recipe, int vocabulary, int hints,
                  const LstmConditions& conditions) const {
        TokenLstm network = make_token_lstm(recipe, vocabulary, hints, runtime);
        network->start_from_frequencies(run.train[0]);
        run.store(folder, *network, recipe.dropout, recipe.adam);
        train([&](const TrainJob& job) {
            return train_token_lstm(job, {.steps = static_cast<int>(run.train.size())}, recipe,
                                    network, [&](const Step& step) { return run.start(step); }, {});
        });
        run.report(
            held_out_nll(run,
                         [&](const TokenBatch& batch) { return total_nll(network(batch), batch); }),
            [&](std::size_t pieces) {
                std::vector<Request> requests;
                while (requests.size() < pieces)
                    requests.push_back({.seed = requests.size(), .length = sampled_length});
                sample_lstm(network->lstm, network->head, conditions, requests, {},
                            {.threads = at::get_num_threads()});
            });
    }

    static double held_out_nll(const Run& run,
                               const std::function<torch::Tensor(const TokenBatch&)>& total) {
        const torch::NoGradGuard no_gradients;
        double nll = 0;
        std::size_t tokens = 0;
        for (const TokenBatch& batch : run.valid) {
            nll += total(batch).item<double>();
            tokens += batch.targets.size();
        }
        return nll / static_cast<double>(tokens);
    }

    void basic_rnn(std::array<std::vector<Melody>, 2> melodies) {
        const TokenRecipe recipe = basic_rnn_recipe({});
        const MelodyState state(melody_state({}, melodies[0]), {});
        const BarPositions places(state.styles, state.encoding);
        for (auto& part : melodies) part = cut_at_barlines(part, recipe.length, 4);
        Run run{"basic_rnn"};
        run.make_batches(60, [&](bool held_out) {
            TokenBatch batch;
            while (batch.lengths.size() < recipe.batch) {
                const Melody& melody = any_of(melodies[held_out]);
                batch.add(melody.tokens,
                          [&](std::size_t step) { return places.at(melody.style, step); });
            }
            return batch;
        });
        time_rnn(run, recipe, state.encoding.vocabulary(), places.count(),
                 {.symbol = [&](std::size_t, std::size_t step) { return places.at({}, step); }});
    }

    void performance_rnn() {
        const TokenRecipe recipe = performance_rnn_recipe({});
        const auto pieces = read<performance::TimedNotes>(
            "piano", [](const Piece& piece) { return std::array{performance::read_notes(piece)}; });
        Run run{"performance_rnn"};
        run.make_batches(30, [&](bool held_out) {
            const performance::Examples examples(pieces[held_out]);
            TokenBatch batch;
            while (batch.lengths.size() < recipe.batch)
                add_with_reminders(batch, examples.draw(random, recipe.length));
            return batch;
        });
        time_rnn(run, recipe, performance::vocabulary, reminder_symbols,
                 {.reminder = oldest_sounding});
    }

    void music_vae(std::array<std::vector<Melody>, 2> melodies) {
        const VaeRecipe recipe = vae_recipe(false, 16, false);
        Vae network(recipe.shape);
        std::array<std::vector<Tokens>, 2> windows;
        for (const int part : {0, 1}) {
            std::erase_if(melodies[part],
                          [](const Melody& melody) { return !fits_bars(melody.style, 16, {}); });
            windows[part] = cut_windows(melodies[part], 16, 16);
        }
        Run run{"music_vae"};
        run.make_batches(36, [&](bool held_out) {
            std::vector<Tokens> some;
            while (some.size() < recipe.batch) some.push_back(any_of(windows[held_out]));
            return network->teacher(some);
        });
        const auto windows_of = [](const TokenBatch& batch) {
            std::vector<Tokens> some;
            for (auto at = batch.targets.begin(); at != batch.targets.end(); at += sampled_length)
                some.emplace_back(at, at + sampled_length);
            return some;
        };
        network->start_from_frequencies(windows_of(run.train[0]));
        run.store(folder, *network, recipe.shape.dropout, recipe.adam);
        train([&](const TrainJob& job) {
            return train_vae(job, {.steps = static_cast<int>(run.train.size())}, recipe, network,
                             [&](const Step& step) { return windows_of(run.start(step)); }, {});
        });
        run.report(held_out_nll(run,
                                [&](const TokenBatch& batch) {
                                    return VaePass(network, windows_of(batch)).nll;
                                }),
                   [&](std::size_t pieces) {
                       std::vector<std::uint64_t> seeds(pieces);
                       std::iota(seeds.begin(), seeds.end(), 0);
                       network->write(torch::randn({std::ssize(seeds), recipe.shape.latent}), seeds,
                                      {}, {.threads = at::get_num_threads()});
                   });
    }
};

} // namespace
} // namespace rostrum::generators

int main(int count, char** arguments) try {
    rostrum::platform::keep_freed_memory();
    using namespace rostrum::generators;
    if (count != 4) throw std::runtime_error("usage: time_rnns DATA FOLDER THREADS");
    Bench bench{arguments[1], arguments[2], Runtime("cpu", std::stoi(arguments[3]), 1)};
    const auto melodies = bench.read<Melody>("nottingham", [](const rostrum::Piece& piece) {
        Usage unreported;
        return read_melodies(piece, {}, unreported);
    });
    bench.basic_rnn(melodies);
    bench.performance_rnn();
    bench.music_vae(melodies);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
