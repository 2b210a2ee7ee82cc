#pragma once

#include "kit/kernels/packed_matrix.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace rostrum::generators {

/// Starts a row's gate sums: its bias, plus the table's row for each symbol that is not negative.
void start_gate_sums(std::span<const float> bias, const float* table,
                     std::span<const std::int32_t> symbols, float* sums);

/// One direction of one LSTM layer, forward and back, over some of a batch's sequences on the
/// calling thread. Sequences never interact, so passes over different ones run side by side without
/// waiting at each step.
class LstmPass {
public:
    struct Sequence {
        std::size_t index = 0; ///< Its row in the bias and the state
        std::size_t first_row = 0;
        std::size_t length = 0;
    };

    /// The whole batch's inputs. The symbols must outlive the pass.
    struct Inputs {
        std::size_t feature_width = 0;
        std::size_t hidden = 0;
        std::size_t symbols_per_row = 0;
        const std::int32_t* symbols = nullptr;
        const float* table = nullptr;    ///< [symbol, 4 hidden]
        const float* features = nullptr; ///< [row, feature_width]
        const float* bias = nullptr;     ///< [sequence, 4 hidden]
        const float* state = nullptr;    ///< [sequence, 2 hidden]
    };

    /// Shaped as the inputs. The features and state are overwritten, the others added to.
    struct Gradients {
        float* table = nullptr;
        float* features = nullptr;
        float* bias = nullptr;
        float* state = nullptr;
        float* weights = nullptr; ///< [4 hidden, feature_width + hidden]
    };

    /// Sequences come longest first.
    LstmPass(std::vector<Sequence> sequences, bool reverse, const Inputs& inputs);

    /// `weights` maps the features and the previous output to the gates.
    void forward(const PackedMatrix& weights, float* output);
    void backward(const PackedMatrix& transposed, const float* d_output,
                  const Gradients& gradients) const;

private:
    [[nodiscard]] std::size_t steps() const { return step_starts_.size() - 1; }
    [[nodiscard]] std::size_t running(std::size_t step) const {
        return step_starts_[step + 1] - step_starts_[step];
    }
    [[nodiscard]] std::size_t batch_row(std::size_t sequence, std::size_t step) const;
    [[nodiscard]] std::span<const std::int32_t> symbols(std::size_t row) const;
    [[nodiscard]] LstmCell cell(std::size_t sequence, std::size_t step) const;

    std::vector<Sequence> sequences_;
    bool reverse_;
    Inputs inputs_;
    /// What the way back needs is kept step after step, each step holding the sequences still
    /// running.
    std::vector<std::size_t> step_starts_;
    hwy::AlignedFreeUniquePtr<Bf16[]> operands_;
    hwy::AlignedFreeUniquePtr<Fp16[]> gates_;
    hwy::AlignedFreeUniquePtr<float[]> cells_; ///< The initial ones first
};

} // namespace rostrum::generators
