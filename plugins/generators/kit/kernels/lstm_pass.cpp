#include "kit/kernels/lstm_pass.hpp"

#include <algorithm>
#include <utility>

namespace rostrum::generators {

void start_gate_sums(std::span<const float> bias, const float* table,
                     std::span<const std::int32_t> symbols, float* sums) {
    std::ranges::copy(bias, sums);
    for (const std::int32_t symbol : symbols) {
        if (symbol >= 0) {
            add_to(table + (static_cast<std::size_t>(symbol) * bias.size()), bias.size(), sums);
        }
    }
}

LstmPass::LstmPass(std::vector<Sequence> sequences, bool reverse, const Inputs& inputs)
    : sequences_(std::move(sequences)), reverse_(reverse), inputs_(inputs), step_starts_{0} {
    for (std::size_t count = sequences_.size(); count > 0; --count) {
        while (steps() < sequences_[count - 1].length) {
            step_starts_.push_back(step_starts_.back() + count);
        }
    }
    const std::size_t rows = step_starts_.back();
    operands_ = hwy::AllocateAligned<Bf16>(rows * (inputs.feature_width + inputs.hidden));
    gates_ = hwy::AllocateAligned<Fp16>(rows * 4 * inputs.hidden);
    cells_ = hwy::AllocateAligned<float>((sequences_.size() + rows) * inputs.hidden);
}

std::size_t LstmPass::batch_row(std::size_t sequence, std::size_t step) const {
    const Sequence& span = sequences_[sequence];
    return span.first_row + (reverse_ ? span.length - 1 - step : step);
}

std::span<const std::int32_t> LstmPass::symbols(std::size_t row) const {
    return {inputs_.symbols + (row * inputs_.symbols_per_row), inputs_.symbols_per_row};
}

LstmCell LstmPass::cell(std::size_t sequence, std::size_t step) const {
    const std::size_t hidden = inputs_.hidden;
    const std::size_t slot = step_starts_[step] + sequence;
    const std::size_t before =
        step == 0 ? sequence : sequences_.size() + step_starts_[step - 1] + sequence;
    return {.hidden = hidden,
            .cell_before = &cells_[before * hidden],
            .cell = &cells_[(sequences_.size() + slot) * hidden],
            .gates = &gates_[slot * 4 * hidden]};
}

void LstmPass::forward(const PackedMatrix& weights, float* output) {
    const std::size_t hidden = inputs_.hidden;
    const std::size_t features = inputs_.feature_width;
    const std::size_t width = features + hidden;
    const std::size_t gates = 4 * hidden;
    const auto sums = hwy::AllocateAligned<float>(sequences_.size() * gates);

    for (std::size_t step = 0; step < steps(); ++step) {
        Bf16* operands = &operands_[step_starts_[step] * width];
        for (std::size_t i = 0; i < running(step); ++i) {
            const std::size_t row = batch_row(i, step);
            const float* state = inputs_.state + (sequences_[i].index * 2 * hidden);
            if (step == 0) {
                std::copy_n(state + hidden, hidden, &cells_[i * hidden]);
            }
            to_bf16(inputs_.features + (row * features), features, operands + (i * width));
            to_bf16(step == 0 ? state : output + (batch_row(i, step - 1) * hidden), hidden,
                    operands + (i * width) + features);
            start_gate_sums({inputs_.bias + (sequences_[i].index * gates), gates}, inputs_.table,
                            symbols(row), &sums[i * gates]);
        }
        weights.accumulate(operands, width, running(step), sums.get(), gates);
        for (std::size_t i = 0; i < running(step); ++i) {
            lstm_cell(cell(i, step), &sums[i * gates], output + (batch_row(i, step) * hidden));
        }
    }
}

void LstmPass::backward(const PackedMatrix& transposed, const float* d_output,
                        const Gradients& gradients) const {
    const std::size_t hidden = inputs_.hidden;
    const std::size_t features = inputs_.feature_width;
    const std::size_t width = features + hidden;
    const std::size_t gates = 4 * hidden;
    hwy::AlignedVector<float> d_operands(sequences_.size() * width);
    hwy::AlignedVector<float> d_cells(sequences_.size() * hidden);
    hwy::AlignedVector<float> d_sums(gates);

    // The gates' gradients fill this from its end, and go into the weights' gradient while they are
    // still in cache.
    const std::size_t capacity = std::max<std::size_t>(256, sequences_.size());
    const auto pending = hwy::AllocateAligned<Bf16>(capacity * gates);
    std::size_t room = capacity;

    for (std::size_t step = steps(); step-- > 0;) {
        room -= running(step);
        for (std::size_t i = 0; i < running(step); ++i) {
            const std::size_t row = batch_row(i, step);
            float* d_hidden = &d_operands[(i * width) + features];
            add_to(d_output + (row * hidden), hidden, d_hidden);
            lstm_cell_gradient(cell(i, step), d_hidden, &d_cells[i * hidden], d_sums.data());
            to_bf16(d_sums.data(), gates, &pending[(room + i) * gates]);
            add_to(d_sums.data(), gates, gradients.bias + (sequences_[i].index * gates));
            for (const std::int32_t symbol : symbols(row)) {
                if (symbol >= 0) {
                    add_to(d_sums.data(), gates,
                           gradients.table + (static_cast<std::size_t>(symbol) * gates));
                }
            }
        }
        std::fill_n(d_operands.data(), running(step) * width, 0.0F);
        transposed.accumulate(&pending[room * gates], gates, running(step), d_operands.data(),
                              width);
        for (std::size_t i = 0; i < running(step); ++i) {
            std::copy_n(&d_operands[i * width], features,
                        gradients.features + (batch_row(i, step) * features));
        }
        if (step == 0 || room < running(step - 1)) {
            accumulate_outer(&pending[room * gates], gates, &operands_[step_starts_[step] * width],
                             width, capacity - room, gradients.weights);
            room = capacity;
        }
    }
    for (std::size_t i = 0; i < sequences_.size(); ++i) {
        float* d_state = gradients.state + (sequences_[i].index * 2 * hidden);
        std::copy_n(&d_operands[(i * width) + features], hidden, d_state);
        std::copy_n(&d_cells[i * hidden], hidden, d_state + hidden);
    }
}

} // namespace rostrum::generators
