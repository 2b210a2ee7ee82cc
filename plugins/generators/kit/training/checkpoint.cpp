#include "kit/training/checkpoint.hpp"

#include <fmt/format.h>

#include <bit>
#include <utility>

namespace rostrum::generators {
namespace {

/// The name carries the format's version.
constexpr const char* checkpoint_file = "checkpoint-2.safetensors";

using ProgressNumbers = std::array<double, sizeof(TrainingProgress) / sizeof(double)>;

} // namespace

Checkpoint::Checkpoint(const std::filesystem::path& folder, NamedTensors live_weights,
                       const std::vector<torch::Tensor>& optimiser_state, bool averages)
    : weights(std::move(live_weights)), best(clone(weights)),
      average(averages ? clone(weights) : NamedTensors{}), file_(folder / checkpoint_file) {
    for (const auto& [prefix, group] :
         {std::pair("weights.", &weights), {"best.", &best}, {"average.", &average}}) {
        for (const auto& [name, tensor] : *group) {
            stored_.emplace(prefix + name, tensor);
        }
    }
    for (std::size_t i = 0; i < optimiser_state.size(); ++i) {
        stored_.emplace(fmt::format("optimiser.{}", i), optimiser_state[i]);
    }
}

void Checkpoint::resume(const Host& host) {
    if (!std::filesystem::exists(file_)) {
        return;
    }
    try {
        NamedTensors found = read_safetensors(file_);
        const torch::Tensor points = found.at("curve").to(torch::kDouble).view({-1, 3});
        ProgressNumbers numbers{};
        torch::from_blob(numbers.data(), std::ssize(numbers), torch::kDouble)
            .copy_(found.at("progress"));
        found.erase("curve");
        found.erase("progress");
        copy_tensors(found, stored_);
        progress = std::bit_cast<TrainingProgress>(numbers);
        curve.resize(static_cast<std::size_t>(points.size(0)));
        torch::from_blob(curve.data(), points.sizes(), torch::kDouble).copy_(points);
        host.info(fmt::format("resuming from the checkpoint at step {}", progress.total_steps));
    } catch (const std::exception& error) {
        host.warn(fmt::format("training starts afresh, since its checkpoint is of no use: {}",
                              error.what()));
    }
}

void Checkpoint::save() const {
    auto numbers = std::bit_cast<ProgressNumbers>(progress);
    auto points = curve;
    NamedTensors all = stored_;
    all.emplace("progress", torch::from_blob(numbers.data(), std::ssize(numbers), torch::kDouble));
    all.emplace("curve", torch::from_blob(points.data(), {std::ssize(points), 3}, torch::kDouble));
    std::filesystem::create_directories(file_.parent_path());
    write_safetensors(file_, all);
}

void Checkpoint::update_average(double decay) const {
    const torch::NoGradGuard no_gradients;
    for (const auto& [name, mean] : average) {
        if (const torch::Tensor& latest = weights.at(name); latest.is_floating_point()) {
            mean.lerp_(latest, 1 - decay);
        } else {
            mean.copy_(latest);
        }
    }
}

void Checkpoint::start_next_phase() {
    progress = {.phase = progress.phase + 1,
                .total_steps = progress.total_steps,
                .best_step = progress.best_step,
                .earlier_seconds = progress.earlier_seconds + progress.seconds};
    update_average(0);
}

} // namespace rostrum::generators
