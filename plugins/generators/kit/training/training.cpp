#include "kit/training/training.hpp"

#include "kit/tokens/usage.hpp"
#include "kit/training/checkpoint.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <cmath>
#include <limits>
#include <numeric>
#include <optional>

namespace rostrum::generators {
namespace {

constexpr double seconds_between_checkpoints = 2;
constexpr double unlimited = std::numeric_limits<double>::infinity();

/// Under `minutes`, these are the most time that validation and the final passes may each take.
constexpr double validation_share = 0.2;
constexpr double final_share = 0.2;

/// One phase's part of the job.
struct PhaseBudget {
    double steps = unlimited;
    double job_seconds = unlimited; ///< All phases and the final passes share this time.
    double final_batches = 0;
    double start = 0; ///< As a share of all training
    double share = 1;
};

double job_seconds(const NeuralParams& params) {
    return params.minutes > 0 ? 60 * params.minutes : unlimited;
}

PhaseBudget budget_for(std::span<const Phase> phases, std::size_t index, const NeuralParams& params,
                       double final_batches) {
    const auto steps_before = [&](std::size_t end) {
        return std::transform_reduce(
            phases.begin(), phases.begin() + static_cast<std::ptrdiff_t>(end), 0.0, std::plus{},
            [](const Phase& phase) { return static_cast<double>(phase.steps); });
    };
    const double total = steps_before(phases.size());
    PhaseBudget budget{.job_seconds = job_seconds(params),
                       .final_batches = final_batches,
                       .start = steps_before(index) / total,
                       .share = static_cast<double>(phases[index].steps) / total};

    if (params.steps > 0 || params.minutes == 0) {
        const double steps = params.steps > 0 ? params.steps : total;
        budget.steps = std::max(1.0, std::round(steps * steps_before(index + 1) / total) -
                                         std::round(steps * budget.start));
    }
    return budget;
}

/// Runs one phase from wherever the checkpoint stands.
class PhaseRun {
public:
    PhaseRun(const TrainJob& job, torch::nn::Module& network, const Phase& phase,
             const PhaseBudget& budget, Checkpoint& checkpoint)
        : host_(job.host()), network_(&network), phase_(&phase), budget_(budget),
          checkpoint_(&checkpoint), at_(&checkpoint.progress),
          seed_(mix_seed(job.seed(), static_cast<std::uint64_t>(at_->phase))),
          started_(clock_seconds() - at_->seconds),
          deadline_(started_ - at_->earlier_seconds + budget.job_seconds) {}

    /// Leaves the best weights in the network. Returns false if the loss diverged.
    bool run() {
        bool healthy = true;
        double next_save = clock_seconds() + seconds_between_checkpoints;
        while (healthy && progress() < 1 &&
               (phase_->patience == 0 || at_->stale < phase_->patience)) {
            healthy = update();
            if (healthy && validation_is_due()) healthy = validate();
            const bool cancelled = host_.cancelled();
            const bool save_is_due =
                clock_seconds() < deadline_ && (progress() >= 1 || clock_seconds() > next_save);
            if (healthy && (cancelled || save_is_due)) {
                const double began = clock_seconds();
                checkpoint_->save();
                // A large model is saved less often, so that saving takes a fiftieth of the time at
                // most.
                next_save = clock_seconds() +
                            std::max(seconds_between_checkpoints, 50 * (clock_seconds() - began));
            }
            if (cancelled) {
                throw Cancelled();
            }
            host_.progress(budget_.start + (budget_.share * std::min(progress(), 1.0)), status_);
        }
        if (!healthy) {
            host_.warn(fmt::format(
                "the loss diverged at step {}, so training stops and keeps {}", at_->total_steps,
                at_->best_step > 0
                    ? fmt::format("the best weights, those of step {}", at_->best_step)
                    : "the weights that it started from"));
        } else if (progress() < 1) {
            host_.info(
                fmt::format("{} stops early at step {}; the best weights are those of step {}",
                            phase_->name, at_->total_steps, at_->best_step));
        }
        copy_tensors(checkpoint_->best, checkpoint_->weights);
        return healthy;
    }

private:
    /// The time for this phase's steps. Its last validation and the final passes need the rest.
    [[nodiscard]] double seconds_for_steps() const {
        if (budget_.job_seconds == unlimited) return unlimited;
        const double batch_seconds = at_->check_batches > 0
                                         ? at_->check_seconds / at_->check_batches
                                         : at_->seconds / std::max(at_->step, 1.0);
        const double kept_back =
            std::min(2 * batch_seconds * budget_.final_batches, final_share * budget_.job_seconds);
        const double own = budget_.share * (budget_.job_seconds - kept_back);
        return own - std::min(at_->check_seconds, validation_share * own);
    }

    [[nodiscard]] double progress() const {
        return std::max(at_->step / budget_.steps, at_->seconds / seconds_for_steps());
    }

    bool update() {
        const auto index = static_cast<std::int64_t>(at_->step);
        const Step step{index, progress(), mix_seed(seed_, static_cast<std::uint64_t>(index)),
                        seed_};
        torch::manual_seed(step.seed);
        network_->train();
        double loss = 0;
        broken_off_ = !run_until(deadline_, host_, [&] { loss = phase_->update(step); });
        at_->seconds = clock_seconds() - started_;
        if (broken_off_) return true;
        at_->first_loss = index == 0 ? loss : at_->first_loss;
        at_->loss_sum += loss;
        ++at_->loss_count;
        ++at_->step;
        ++at_->total_steps;
        if (phase_->averaging > 0) {
            // A short memory at first, so that the untrained weights are soon forgotten.
            checkpoint_->update_average(std::min(phase_->averaging, at_->step / (at_->step + 9)));
        }
        return std::isfinite(loss) &&
               (phase_->patience == 0 || loss < 5 * std::max(std::abs(at_->first_loss), 1.0));
    }

    [[nodiscard]] bool validation_is_due() const {
        const bool affordable = budget_.job_seconds == unlimited ||
                                at_->validation_seconds < validation_share * at_->seconds;
        return progress() >= 1 ||
               (affordable && std::floor(progress() * phase_->validations) > at_->validated);
    }

    /// The first validation scores as many batches as half its share of the time allows. Later
    /// ones score the same, or their losses could not be compared. Empty if time ran out.
    std::optional<double> held_out_loss() {
        const ForEachBatch batches = [&](std::size_t count, const VisitBatch& visit) {
            const bool is_first = at_->check_batches == 0;
            const double seconds = budget_.share * budget_.job_seconds * validation_share / 2;
            at_->check_batches = static_cast<double>(visit_batches(
                count, is_first ? count : static_cast<std::size_t>(at_->check_batches),
                is_first ? clock_seconds() + seconds : unlimited, budget_.job_seconds != unlimited,
                visit));
        };
        std::optional<double> loss;
        if (phase_->validate && !broken_off_)
            run_until(deadline_, host_, [&] { loss = phase_->validate(batches); });
        return loss;
    }

    bool validate() {
        const double began = clock_seconds();
        at_->validated = std::floor(progress() * phase_->validations);
        const NamedTensors latest =
            phase_->averaging > 0 ? clone(checkpoint_->weights) : NamedTensors{};
        if (phase_->averaging > 0) {
            copy_tensors(checkpoint_->average, checkpoint_->weights);
        }
        const torch::NoGradGuard no_gradients;
        network_->eval();
        torch::manual_seed(seed_);
        const std::optional<double> loss = held_out_loss();
        // Until a validation has finished, the latest weights count as the best.
        if (loss ? *loss < at_->best_loss : at_->best_loss == unlimited) {
            copy_tensors(checkpoint_->weights, checkpoint_->best);
            at_->best_loss = loss.value_or(unlimited);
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
        checkpoint_->curve.push_back({at_->total_steps, train_loss, loss.value_or(NAN)});
        status_ = fmt::format("{}: loss {:.3f}", phase_->name, train_loss) +
                  (loss ? fmt::format(", held out {:.3f}", *loss) : "");
        at_->check_seconds = clock_seconds() - began;
        at_->validation_seconds += at_->check_seconds;
        at_->seconds = clock_seconds() - started_;
        return std::isfinite(loss.value_or(0));
    }

    Host host_;
    torch::nn::Module* network_;
    const Phase* phase_;
    PhaseBudget budget_;
    Checkpoint* checkpoint_;
    TrainingProgress* at_;
    std::uint64_t seed_;
    double started_;
    double deadline_;
    bool broken_off_ =
        false; ///< The deadline ended the latest step, and leaves no time to validate.
    std::string status_;
};

/// Each pass gets a share of the time that is left, in proportion to its batches.
Value run_final_passes(const TrainJob& job, std::span<const FinalPass> passes, double batches_left,
                       double deadline) {
    const torch::NoGradGuard no_gradients;
    Value figures = Value::object();
    for (const FinalPass& pass : passes) {
        const double share = static_cast<double>(pass.batches) / batches_left;
        const double until = clock_seconds() + share * (deadline - clock_seconds());
        batches_left -= static_cast<double>(pass.batches);
        const ForEachBatch batches = [&](std::size_t count, const VisitBatch& visit) {
            const std::size_t done =
                visit_batches(count, count, until, deadline != unlimited, visit);
            if (done < count) {
                job.host().info(fmt::format("`minutes` leaves time for {} of the {} batches of {}",
                                            done, count, pass.name));
            }
        };
        torch::manual_seed(job.seed());
        if (!run_until(deadline, job.host(), [&] { merge(figures, pass.run(batches)); }))
            job.host().warn(fmt::format("`minutes` leaves no time for {}", pass.name));
    }
    return figures;
}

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
    return Value::object({{"steps", std::llround(checkpoint.progress.total_steps)},
                          {"parameters", parameters},
                          {"curve", curve}});
}

} // namespace

std::vector<std::size_t> Step::batch(std::size_t count, std::size_t population) const {
    // An epoch's order is kept, or each step would take time in proportion to the corpus.
    thread_local std::vector<std::size_t> order;
    thread_local std::uint64_t order_seed = 0;
    std::vector<std::size_t> chosen;
    for (std::size_t visit = static_cast<std::size_t>(index) * count; chosen.size() < count;
         ++visit) {
        const std::uint64_t epoch_seed = mix_seed(~phase_seed, visit / population);
        if (std::exchange(order_seed, epoch_seed) != epoch_seed || order.size() != population) {
            order.resize(population);
            std::iota(order.begin(), order.end(), 0);
            Random(epoch_seed).shuffle(order);
        }
        chosen.push_back(order[visit % population]);
    }
    return chosen;
}

Value train_network(const TrainJob& job, const NeuralParams& params, torch::nn::Module& network,
                    const std::vector<Phase>& phases, const std::vector<FinalPass>& final_passes) {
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
    if (job.has_base()) load_weights(network, job.base().folder());
    Checkpoint checkpoint(
        job.checkpoint_folder(), weights_of(network), optimiser_state,
        std::ranges::any_of(phases, [](const Phase& phase) { return phase.averaging > 0; }));
    checkpoint.resume(job.host());

    double final_batches = 0;
    for (const FinalPass& pass : final_passes) final_batches += static_cast<double>(pass.batches);
    bool healthy = true;
    for (auto index = static_cast<std::size_t>(checkpoint.progress.phase);
         healthy && index < phases.size(); ++index) {
        healthy = PhaseRun(job, network, phases[index],
                           budget_for(phases, index, params, final_batches), checkpoint)
                      .run();
        checkpoint.start_next_phase();
    }
    if (checkpoint.progress.total_steps == 0)
        job.host().warn("`minutes` ran out within the first step, so the model is untrained");
    network.eval();
    Value figures = figures_of(checkpoint, network);
    figures["design"] = params.published() ? "published" : "own";
    merge(figures, run_final_passes(job, final_passes, final_batches,
                                    clock_seconds() + job_seconds(params) -
                                        checkpoint.progress.earlier_seconds));
    save_weights(network, job.model_folder());
    if (!healthy) {
        figures["diverged"] = true;
    }
    return figures;
}

} // namespace rostrum::generators
