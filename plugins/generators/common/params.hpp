#pragma once

#include "common/sampler.hpp"

#include <rostrum/generator.hpp>

#include <array>
#include <string>
#include <tuple>

namespace rostrum::generators {

/// What every neural generator derives from, with `params = std::tuple_cat(neural_params,
/// std::tuple{...})`.
struct NeuralParams {
    std::string size = "small";
    int steps = 0;
    double minutes = 0;
    std::string device = "auto";

    [[nodiscard]] bool paper() const { return size == "paper"; }
    /// A model that was trained on a GPU must sample on a machine without one too.
    [[nodiscard]] std::string sampling_device() const { return device == "cuda" ? "auto" : device; }
};

inline constexpr std::tuple neural_params{
    param(&NeuralParams::size, "size", "A network tuned for a CPU, or the published dimensions")
        .choices("small,paper"),
    param(&NeuralParams::steps, "steps",
          "Training steps; 0 for the generator's own number, or for as many as fit in `minutes`")
        .range(0, 100'000'000),
    param(&NeuralParams::minutes, "minutes",
          "A time budget for training and validation; 0 for none")
        .range(0, 100'000),
    param(&NeuralParams::device, "device",
          "Where to compute; auto takes a GPU if LibTorch finds one")
        .choices("auto,cpu,cuda")};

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
