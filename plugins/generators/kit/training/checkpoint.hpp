#pragma once

#include "kit/weights/weights.hpp"

#include <rostrum/host.hpp>

#include <array>
#include <filesystem>
#include <limits>
#include <vector>

namespace rostrum::generators {

/// Says how far training has come. Every field is a double, so that it is stored as one tensor.
struct TrainingProgress {
    double phase = 0;
    double total_steps = 0;
    double best_step = 0; ///< Counted as `total_steps` is

    double earlier_seconds = 0; ///< The phases before this one took this long.

    // These start again with each phase.
    double step = 0;
    double seconds = 0;
    double validation_seconds = 0;
    double check_batches = 0; ///< Each validation scores this many batches, or 0 before the first.
    double check_seconds = 0; ///< The latest validation took this long.
    double validated = 0;     ///< The number of the latest validation
    double stale = 0;         ///< Validations since the best
    double best_loss = std::numeric_limits<double>::infinity();
    double first_loss = 0;
    double loss_sum = 0; ///< Since the latest validation
    double loss_count = 0;
};

/// All that training must remember to go on exactly as if it had not been killed.
struct Checkpoint {
    /// `live_weights` and `optimiser_state` are the tensors in use: saving reads them, and resuming
    /// overwrites them.
    Checkpoint(const std::filesystem::path& folder, NamedTensors live_weights,
               const std::vector<torch::Tensor>& optimiser_state, bool averages);

    /// Takes up the folder's checkpoint, if it has one. One that is damaged is passed over with a
    /// warning.
    void resume(const Host& host);
    void save() const;

    void update_average(double decay) const;
    void start_next_phase();

    TrainingProgress progress;
    std::vector<std::array<double, 3>> curve; ///< Step, training loss, held-out loss
    NamedTensors weights;
    NamedTensors best;
    NamedTensors average; ///< Empty unless it `averages`

private:
    std::filesystem::path file_;
    NamedTensors stored_; ///< All the tensors, under distinct names
};

} // namespace rostrum::generators
