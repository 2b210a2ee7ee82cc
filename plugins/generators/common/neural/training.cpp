#include "common/neural/training.hpp"

#include "common/neural/checkpoint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <numeric>

namespace rostrum::generators {
namespace {

constexpr double seconds_between_checkpoints = 2;
constexpr double unlimited = std::numeric_limits<double>::infinity();

double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

/// One phase's part of the job.
struct Allowance {
    double steps = unlimited;
    double seconds = unlimited;
    double start = 0; ///< As a share of all training
    double share = 1;
};

Allowance allowance_for(std::span<const Phase> phases, std::size_t index,
                        const NeuralParams& params) {
    const auto steps_before = [&](std::size_t end) {
        return std::transform_reduce(
            phases.begin(), phases.begin() + static_cast<std::ptrdiff_t>(end), 0.0, std::plus{},
            [](const Phase& phase) { return static_cast<double>(phase.steps); });
    };
    const double total = steps_before(phases.size());
    Allowance allowance{.start = steps_before(index) / total,
                        .share = static_cast<double>(phases[index].steps) / total};
    if (params.minutes > 0) {
        allowance.seconds = 60 * params.minutes * allowance.share;
    }
    if (params.steps > 0 || params.minutes == 0) {
        const double steps = params.steps > 0 ? params.steps : total;
        allowance.steps = std::max(1.0, std::round(steps * steps_before(index + 1) / total) -
                                            std::round(steps * allowance.start));
    }
    return allowance;
}

/// Runs one phase from wherever the checkpoint stands.
class PhaseRun {
public:
    PhaseRun(const TrainJob& job, torch::nn::Module& network, const Phase& phase,
             const Allowance& allowance, Checkpoint& checkpoint)
        : host_(job.host()), network_(&network), phase_(&phase), allowance_(allowance),
          checkpoint_(&checkpoint), at_(&checkpoint.standing),
          seed_(mix_seed(job.seed(), static_cast<std::uint64_t>(at_->phase))),
          started_(now() - at_->seconds) {}

    /// Leaves the best weights in the network. Returns false if the loss diverged.
    bool run() {
        bool healthy = true;
        double next_save = now() + seconds_between_checkpoints;
        while (healthy && progress() < 1 &&
               (phase_->patience == 0 || at_->stale < phase_->patience)) {
            healthy = update();
            if (healthy && validation_is_due()) healthy = validate();
            const bool cancelled = host_.cancelled();
            if (healthy && (progress() >= 1 || cancelled || now() > next_save)) {
                const double began = now();
                checkpoint_->save();
                // A large model is saved less often, so that saving takes a fiftieth of the time at
                // most.
                next_save = now() + std::max(seconds_between_checkpoints, 50 * (now() - began));
            }
            if (cancelled) {
                throw Cancelled();
            }
            host_.progress(allowance_.start + (allowance_.share * std::min(progress(), 1.0)),
                           status_);
        }
        if (!healthy) {
            host_.warn(fmt::format(
                "the loss diverged at step {}, so training stops and keeps {}", at_->total_steps,
                at_->best_step > 0
                    ? fmt::format("the best weights, those of step {}", at_->best_step)
                    : "the untrained weights"));
        } else if (progress() < 1) {
            host_.info(
                fmt::format("{} stops early at step {}; the best weights are those of step {}",
                            phase_->name, at_->total_steps, at_->best_step));
        }
        copy_tensors(checkpoint_->best, checkpoint_->weights);
        return healthy;
    }

private:
    [[nodiscard]] double progress() const {
        return std::max(at_->step / allowance_.steps, at_->seconds / allowance_.seconds);
    }

    bool update() {
        const auto index = static_cast<std::int64_t>(at_->step);
        const Step step{index, progress(), mix_seed(seed_, static_cast<std::uint64_t>(index)),
                        seed_};
        torch::manual_seed(step.seed);
        network_->train();
        const double loss = phase_->update(step);
        at_->first_loss = index == 0 ? loss : at_->first_loss;
        at_->loss_sum += loss;
        ++at_->loss_count;
        ++at_->step;
        ++at_->total_steps;
        at_->seconds = now() - started_;
        if (phase_->averaging > 0) {
            // A short memory at first, so that the untrained weights are soon forgotten.
            checkpoint_->update_average(std::min(phase_->averaging, at_->step / (at_->step + 9)));
        }
        return std::isfinite(loss) &&
               (phase_->patience == 0 || loss < 5 * std::max(std::abs(at_->first_loss), 1.0));
    }

    [[nodiscard]] bool validation_is_due() const {
        // Against the clock, validation gets a fifth of the time at most.
        const bool affordable =
            allowance_.seconds == unlimited || at_->validation_seconds < at_->seconds / 5;
        return progress() >= 1 ||
               (affordable && std::floor(progress() * phase_->validations) > at_->validated);
    }

    bool validate() {
        const double began = now();
        at_->validated = std::floor(progress() * phase_->validations);
        const NamedTensors latest =
            phase_->averaging > 0 ? clone(checkpoint_->weights) : NamedTensors{};
        if (phase_->averaging > 0) {
            copy_tensors(checkpoint_->average, checkpoint_->weights);
        }
        const torch::NoGradGuard no_gradients;
        network_->eval();
        torch::manual_seed(seed_);
        const double loss =
            phase_->validate ? phase_->validate() : std::numeric_limits<double>::quiet_NaN();
        if (!phase_->validate || loss < at_->best_loss) {
            copy_tensors(checkpoint_->weights, checkpoint_->best);
            at_->best_loss = loss;
            at_->best_step = at_->total_steps;
            at_->stale = 0;
        } else {
            ++at_->stale;
        }
        if (phase_->averaging > 0) {
            copy_tensors(latest, checkpoint_->weights);
        }

        const double train_loss =
            std::exchange(at_->loss_sum, 0) / std::exchange(at_->loss_count, 0);
        checkpoint_->curve.push_back({at_->total_steps, train_loss, loss});
        status_ = fmt::format("{}: loss {:.3f}", phase_->name, train_loss) +
                  (phase_->validate ? fmt::format(", held out {:.3f}", loss) : "");
        at_->validation_seconds += now() - began;
        return !phase_->validate || std::isfinite(loss);
    }

    Host host_;
    torch::nn::Module* network_;
    const Phase* phase_;
    Allowance allowance_;
    Checkpoint* checkpoint_;
    Standing* at_;
    std::uint64_t seed_;
    double started_;
    std::string status_;
};

Value figures_of(const Checkpoint& checkpoint, const torch::nn::Module& network) {
    std::int64_t parameters = 0;
    for (const torch::Tensor& parameter : network.parameters()) {
        parameters += parameter.numel();
    }
    Value curve = Value::object(
        {{"step", Value::list()}, {"train_loss", Value::list()}, {"valid_loss", Value::list()}});
    for (const auto& [step, train_loss, valid_loss] : checkpoint.curve) {
        curve["step"].push_back(std::llround(step));
        curve["train_loss"].push_back(train_loss);
        curve["valid_loss"].push_back(valid_loss);
    }
    return Value::object({{"steps", std::llround(checkpoint.standing.total_steps)},
                          {"parameters", parameters},
                          {"curve", curve}});
}

} // namespace

std::vector<std::size_t> Step::batch(std::size_t count, std::size_t population) const {
    std::vector<std::size_t> chosen;
    std::vector<std::size_t> order(population);
    for (std::size_t visit = static_cast<std::size_t>(index) * count; chosen.size() < count;
         ++visit) {
        if (chosen.empty() || visit % population == 0) {
            std::iota(order.begin(), order.end(), 0);
            Random(mix_seed(~phase_seed, visit / population)).shuffle(order);
        }
        chosen.push_back(order[visit % population]);
    }
    return chosen;
}

Value train_network(const TrainJob& job, const NeuralParams& params, torch::nn::Module& network,
                    const std::vector<Phase>& phases) {
    std::vector<torch::Tensor> optimiser_state;
    std::vector<const Optimiser*> seen;
    for (const Phase& phase : phases) {
        for (const Optimiser* optimiser : phase.optimisers) {
            if (std::ranges::count(seen, optimiser) == 0) {
                seen.push_back(optimiser);
                std::ranges::copy(optimiser->state(), std::back_inserter(optimiser_state));
            }
        }
    }
    Checkpoint checkpoint(
        job.checkpoint_folder(), weights_of(network), optimiser_state,
        std::ranges::any_of(phases, [](const Phase& phase) { return phase.averaging > 0; }));
    checkpoint.resume(job.host());

    bool healthy = true;
    for (auto index = static_cast<std::size_t>(checkpoint.standing.phase);
         healthy && index < phases.size(); ++index) {
        healthy =
            PhaseRun(job, network, phases[index], allowance_for(phases, index, params), checkpoint)
                .run();
        checkpoint.start_next_phase();
    }
    network.eval();
    save_weights(network, job.model_folder());
    Value figures = figures_of(checkpoint, network);
    if (!healthy) {
        figures["diverged"] = true;
    }
    return figures;
}

} // namespace rostrum::generators
