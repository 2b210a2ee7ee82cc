#pragma once

#include "kit/sampling/sampler.hpp"

#include <rostrum/generator.hpp>

#include <array>
#include <optional>
#include <string>
#include <tuple>

namespace rostrum::generators {

inline constexpr int most_layers = 24;
inline constexpr int widest_network = 2048;

/// What every neural generator derives from, with `params = std::tuple_cat(neural_params,
/// std::tuple{...})`.
struct NeuralParams {
    std::string size = "small";
    std::optional<std::string> design;
    std::optional<int> layers;
    std::optional<int> width;
    int steps = 0;
    double minutes = 0;
    std::optional<int> batch;
    std::optional<double> learning_rate;
    std::string device = "auto";

    /// The size sets the dimensions, the batch and the optimiser.
    [[nodiscard]] bool paper() const { return size == "paper"; }
    /// The design sets what the network reads and how it is wired.
    [[nodiscard]] bool published() const { return design ? *design == "published" : paper(); }
    /// The user's rate, or else the generator's own. Fine-tuning takes a third of that, so that it
    /// keeps what the model knows.
    [[nodiscard]] double rate_for(const TrainJob& job, double usual) const {
        return learning_rate.value_or(job.has_base() ? usual / 3 : usual);
    }
    /// A model that was trained on a GPU must sample on a machine without one too.
    [[nodiscard]] std::string sampling_device() const { return device == "cuda" ? "auto" : device; }
};

/// For a generator that follows a paper.
inline constexpr std::tuple size_params{
    param(&NeuralParams::size, "size", "Dimensions tuned for a CPU, or the published ones")
        .choices("small,paper"),
    param(&NeuralParams::design, "design",
          "Rostrum's own design or the published one; if unset, the published one only at the "
          "paper's size")
        .choices("own,published")};

inline constexpr std::tuple training_params{
    param(&NeuralParams::layers, "layers", "The network's depth; if unset, it follows the size")
        .range(1, most_layers),
    param(&NeuralParams::width, "width", "The network's width; if unset, it follows the size")
        .range(16, widest_network),
    param(&NeuralParams::steps, "steps",
          "Training steps; 0 for the generator's own number, or for as many as fit in `minutes`")
        .range(0, 100'000'000)
        .per_run(),
    param(&NeuralParams::minutes, "minutes",
          "A time budget for training and validation; 0 for none")
        .range(0, 100'000)
        .per_run(),
    param(&NeuralParams::batch, "batch", "Examples in a step; if unset or 0, it follows the size")
        .range(0, 4096)
        .per_run(),
    param(&NeuralParams::learning_rate, "learning_rate",
          "The highest rate of the schedule; if unset, it follows the size")
        .range(1e-8, 1)
        .per_run(),
    param(&NeuralParams::device, "device",
          "Where to compute; auto takes a GPU if LibTorch finds one")
        .choices("auto,cpu,cuda")
        .per_run()};

inline constexpr auto neural_params = std::tuple_cat(size_params, training_params);

inline constexpr std::tuple draw_params{
    param(&Sampling::temperature, "temperature",
          "Divides the logits: lower is safer, higher is wilder")
        .range(0.01, 10),
    param(&Sampling::top_k, "top_k", "Draw among so many of the likeliest tokens; 0 for all")
        .range(0, 100'000),
    param(&Sampling::top_p, "top_p",
          "Draw among the fewest likeliest tokens that hold this share of the probability")
        .range(0, 1)};

inline constexpr auto sampling_params = std::tuple_cat(
    draw_params, std::tuple{param(&Sampling::beam_size, "beam_size",
                                  "Sequences that the beam search keeps after each round")
                                .range(1, 64),
                            param(&Sampling::branch_factor, "branch_factor",
                                  "Copies of each kept sequence that a round extends")
                                .range(1, 64),
                            param(&Sampling::steps_per_iteration, "steps_per_iteration",
                                  "Tokens sampled in a round")
                                .range(1, 4096)});

/// The operations of a generator that writes from left to right.
inline constexpr std::array sample_or_continue{
    Operation{"sample", "Writes new pieces.", ""},
    Operation{"continue", "Continues the primers, one after another and then from the first again.",
              "primers"}};

/// Batches on the job's threads, which report progress and heed cancellation.
inline Batching batching_for(const Host& host) {
    return {.threads = host.threads(), .poll = [host](double done) {
                host.throw_if_cancelled();
                host.progress(done);
            }};
}

} // namespace rostrum::generators
