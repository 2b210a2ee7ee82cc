#include "benchmarks/music_transformer/measures.hpp"
#include "kit/weights/weights.hpp"
#include "music_transformer/learner.hpp"
#include "music_transformer/writer.hpp"

#include <fmt/format.h>

namespace rostrum::generators::transformer {
namespace {

constexpr int untimed_steps = 3;
constexpr std::size_t held_out_pieces = 12;
constexpr std::size_t sampled_tokens = 512;

/// Each as a matrix with a row for each position: the cues, the echo, the target.
void store_examples(NamedTensors& stored, const std::string& name,
                    std::span<const Example> examples) {
    for (std::size_t index = 0; const Example& example : examples) {
        const auto column = [&](const Tokens& values) {
            return torch::tensor(values).view({std::ssize(example.targets), -1});
        };
        stored[fmt::format("{}/{}", name, index++)] =
            torch::cat({column(example.inputs.symbols), column(example.inputs.echoes),
                        column(example.targets)},
                       1);
    }
}

double sampling_rate(const Network& network, const Recipe& recipe, std::size_t pieces,
                     int threads) {
    SamplingTask task;
    task.settings.resize(pieces);
    while (task.requests.size() < pieces)
        task.requests.push_back({.seed = task.requests.size(), .length = sampled_tokens});
    double best = HUGE_VAL;
    for (int round = 0; round < (pieces == 1 ? 3 : 1); ++round) {
        best = std::min(best, seconds_for([&] {
                            write_sequences(network, recipe, task, {}, {.threads = threads});
                        }));
    }
    return static_cast<double>(pieces * sampled_tokens) / best;
}

} // namespace

Value measure_speed(const Recipe& recipe, const Dataset& dataset, int steps, int threads,
                    const std::string& folder) {
    const Network network(recipe.shape, torch::kCPU);
    save_weights(network, folder);
    NamedTensors examples;
    Learner learner(network, recipe);
    double seconds = 0;
    double tokens = 0;
    std::vector<double> rate_scales;
    for (int index = 0; index < steps; ++index) {
        const Step step{.index = index,
                        .progress = static_cast<double>(index) / steps,
                        .seed = mix_seed(1, index)};
        std::vector<Example> batch;
        const double taken = seconds_for(
            [&] { learner.update(batch = draw_batch(dataset, recipe, step.seed), step); });
        store_examples(examples, fmt::format("batch{}", index), batch);
        rate_scales.push_back(warm_cosine(step.progress));
        if (index < untimed_steps) continue;
        seconds += taken;
        for (const Example& example : batch) tokens += static_cast<double>(example.targets.size());
    }
    const auto held_out =
        held_out_examples(std::span(dataset.held_out).first(held_out_pieces), recipe);
    store_examples(examples, "held_out", held_out);
    write_safetensors(folder + "/examples.safetensors", examples);

    const Dropout& dropout = recipe.dropout;
    return Value::object({{"training", tokens / seconds},
                          {"nll", Scorer(network).nll(held_out)},
                          {"one", sampling_rate(network, recipe, 1, threads)},
                          {"many", sampling_rate(network, recipe, 256, threads)},
                          {"job", Value::object({{"layers", recipe.shape.layers},
                                                 {"block", recipe.shape.block},
                                                 {"vocabulary", recipe.shape.vocabulary},
                                                 {"cue_dropout", double{dropout.cues}},
                                                 {"residual_dropout", double{dropout.residual}},
                                                 {"attention_dropout", double{dropout.attention}},
                                                 {"rate", recipe.rate},
                                                 {"weight_decay", recipe.weight_decay},
                                                 {"rate_scales", rate_scales},
                                                 {"untimed_steps", untimed_steps},
                                                 {"sampled_tokens", sampled_tokens}})}});
}

} // namespace rostrum::generators::transformer
