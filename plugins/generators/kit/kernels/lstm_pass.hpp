#pragma once

#include "kit/kernels/matrix.hpp"
#include "kit/kernels/vector_math.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace rostrum::generators {

/// Rows whose length is a power of two would all fall on the same cache sets.
inline constexpr std::size_t row_padding = 16;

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

    /// The whole batch's inputs. They must outlive the pass, as must its output.
    struct Inputs {
        std::size_t feature_width = 0;
        std::size_t hidden = 0;
        std::size_t symbols_per_row = 0;
        const std::int32_t* symbols = nullptr;
        const float* table = nullptr;    ///< [symbol, 4 hidden]
        const float* features = nullptr; ///< [row, feature_width]
        const float* bias = nullptr;     ///< [sequence, 4 hidden]
        const float* state = nullptr;    ///< [sequence, 2 hidden]
        std::size_t bias_stride = 0;     ///< 0 if all sequences share one bias
        bool from_rest = false;          ///< The state is zero, and needs no gradient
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

    /// `weights` maps the features and the previous output to the gates. Only with `for_back` does
    /// it keep what `backward` needs.
    void forward(const PackedMatrix& weights, bool for_back, float* output);
    void backward(const PackedMatrix& transposed, const float* d_output,
                  const Gradients& gradients) const;

private:
    [[nodiscard]] std::size_t steps() const { return step_starts_.size() - 1; }
    [[nodiscard]] std::size_t running(std::size_t step) const {
        return step_starts_[step + 1] - step_starts_[step];
    }
    [[nodiscard]] std::size_t batch_row(std::size_t sequence, std::size_t step) const;
    [[nodiscard]] Lookup symbols(std::size_t row) const;
    /// How many of a step's operands count. Short sequences gain by leaving out a state of zeros.
    [[nodiscard]] std::size_t operand_count(std::size_t step) const;
    /// Writes the features and the previous output of each running sequence.
    void gather_operands(std::size_t step, float* operands) const;
    /// Starts to fetch what a sequence will need at a step. A batch outgrows the caches, and its
    /// rows lie too far apart for the processor to foresee.
    void prefetch(std::size_t sequence, std::size_t step, const float* d_output,
                  const float* d_features) const;
    [[nodiscard]] LstmCell cell(std::size_t sequence, std::size_t step) const;

    std::vector<Sequence> sequences_;
    bool reverse_;
    Inputs inputs_;
    /// What the way back needs is kept step after step, each step holding the sequences still
    /// running.
    std::vector<std::size_t> step_starts_;
    const float* output_ = nullptr;
    hwy::AlignedFreeUniquePtr<Fp16[]> gates_;
    hwy::AlignedFreeUniquePtr<float[]> cells_; ///< The initial ones first
};

} // namespace rostrum::generators
