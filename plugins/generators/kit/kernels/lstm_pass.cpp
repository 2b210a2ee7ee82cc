#include "kit/kernels/lstm_pass.hpp"

#include <algorithm>
#include <new>
#include <utility>

namespace rostrum::generators {
namespace {

template <class Number> auto uninitialised(std::size_t count) {
    auto numbers = hwy::AllocateAligned<Number>(count);
    if (!numbers) throw std::bad_alloc();
    return numbers;
}

template <class Number> void fetch(const Number* first, std::size_t count) {
    for (std::size_t i = 0; i < count; i += 64 / sizeof(Number))
        __builtin_prefetch(first + i, 0, 2);
}

} // namespace

LstmPass::LstmPass(std::vector<Sequence> sequences, bool reverse, const Inputs& inputs)
    : sequences_(std::move(sequences)), reverse_(reverse), inputs_(inputs), step_starts_{0} {
    for (std::size_t count = sequences_.size(); count > 0; --count) {
        while (steps() < sequences_[count - 1].length) {
            step_starts_.push_back(step_starts_.back() + count);
        }
    }
}

std::size_t LstmPass::batch_row(std::size_t sequence, std::size_t step) const {
    const Sequence& span = sequences_[sequence];
    return span.first_row + (reverse_ ? span.length - 1 - step : step);
}

Lookup LstmPass::symbols(std::size_t row) const {
    return {{inputs_.symbols + (row * inputs_.symbols_per_row), inputs_.symbols_per_row},
            4 * inputs_.hidden};
}

LstmCell LstmPass::cell(std::size_t sequence, std::size_t step) const {
    const std::size_t hidden = inputs_.hidden;
    if (!gates_) return {hidden, &cells_[sequence * hidden], &cells_[sequence * hidden]};
    const std::size_t slot = step_starts_[step] + sequence;
    const std::size_t before =
        step == 0 ? sequence : sequences_.size() + step_starts_[step - 1] + sequence;
    return {.hidden = hidden,
            .cell_before = &cells_[before * hidden],
            .cell = &cells_[(sequences_.size() + slot) * hidden],
            .gates = &gates_[slot * 4 * hidden]};
}

void LstmPass::prefetch(std::size_t sequence, std::size_t step, const float* d_output,
                        const float* d_features) const {
    if (step >= sequences_[sequence].length) return;
    const std::size_t hidden = inputs_.hidden;
    const std::size_t row = batch_row(sequence, step);
    fetch(inputs_.features + (row * inputs_.feature_width), inputs_.feature_width);
    const LstmCell next = cell(sequence, step);
    if (next.gates != nullptr) fetch(next.gates, 4 * hidden);
    if (d_output == nullptr) {
        fetch(output_ + (row * hidden), hidden);
        fetch(next.cell, hidden);
        return;
    }
    fetch(d_output + (row * hidden), hidden);
    fetch(d_features + (row * inputs_.feature_width), inputs_.feature_width);
    fetch(next.cell_before, hidden);
    if (step > 0) fetch(output_ + (batch_row(sequence, step - 1) * hidden), hidden);
}

std::size_t LstmPass::operand_count(std::size_t step) const {
    const std::size_t features = inputs_.feature_width;
    return step == 0 && inputs_.from_rest && features > 0 ? features : features + inputs_.hidden;
}

void LstmPass::gather_operands(std::size_t step, float* operands) const {
    const std::size_t hidden = inputs_.hidden;
    const std::size_t features = inputs_.feature_width;
    for (std::size_t i = 0; i < running(step); ++i, operands += features + hidden + row_padding) {
        std::copy_n(inputs_.features + (batch_row(i, step) * features), features, operands);
        std::copy_n(step == 0 ? inputs_.state + (sequences_[i].index * 2 * hidden)
                              : output_ + (batch_row(i, step - 1) * hidden),
                    hidden, operands + features);
    }
}

void LstmPass::forward(const PackedMatrix& weights, bool for_back, float* output) {
    const std::size_t hidden = inputs_.hidden;
    const std::size_t width = inputs_.feature_width + hidden;
    const std::size_t gates = 4 * hidden;
    const std::size_t stride = gates + row_padding;
    const std::size_t kept_rows = for_back ? step_starts_.back() : 0;
    output_ = output;
    if (for_back) gates_ = uninitialised<Fp16>(kept_rows * gates);
    cells_ = uninitialised<float>((sequences_.size() + kept_rows) * hidden);
    for (std::size_t i = 0; i < sequences_.size(); ++i) {
        std::copy_n(inputs_.state + (((2 * sequences_[i].index) + 1) * hidden), hidden,
                    &cells_[i * hidden]);
    }

    const auto operands = uninitialised<float>(sequences_.size() * (width + row_padding));
    const auto sums = uninitialised<float>(sequences_.size() * stride);
    for (std::size_t step = 0; step < steps(); ++step) {
        gather_operands(step, operands.get());
        Product biased{sums.get(), stride, inputs_.bias, 0};
        if (inputs_.symbols_per_row > 0 || inputs_.bias_stride > 0) {
            biased = Product::added_to(sums.get(), stride);
            for (std::size_t i = 0; i < running(step); ++i) {
                sum_rows(symbols(batch_row(i, step)), inputs_.table,
                         inputs_.bias + (sequences_[i].index * inputs_.bias_stride),
                         &sums[i * stride]);
            }
        }
        multiply({operands.get(), running(step), operand_count(step), width + row_padding}, weights,
                 biased);
        for (std::size_t i = 0; i < running(step); ++i) {
            prefetch(i, step + 1, nullptr, nullptr);
            lstm_cell(cell(i, step), &sums[i * stride], output + (batch_row(i, step) * hidden));
        }
    }
}

void LstmPass::backward(const PackedMatrix& transposed, const float* d_output,
                        const Gradients& gradients) const {
    const std::size_t hidden = inputs_.hidden;
    const std::size_t features = inputs_.feature_width;
    const std::size_t width = features + hidden;
    const std::size_t gates = 4 * hidden;
    const std::size_t stride = gates + row_padding;
    hwy::AlignedVector<float> d_operands(sequences_.size() * width);
    hwy::AlignedVector<float> d_cells(sequences_.size() * hidden);

    // Several steps' rows wait here, and go into the weights' gradient while they are in cache.
    const std::size_t capacity = std::max<std::size_t>(192, sequences_.size());
    const auto d_sums = uninitialised<float>(capacity * stride);
    const auto operands = uninitialised<float>(capacity * (width + row_padding));
    std::size_t waiting = 0;

    for (std::size_t step = steps(); step-- > 0;) {
        gather_operands(step, &operands[waiting * (width + row_padding)]);
        for (std::size_t i = 0; i < running(step); ++i) {
            const std::size_t row = batch_row(i, step);
            float* d_hidden = &d_operands[(i * width) + features];
            float* d_gates = &d_sums[(waiting + i) * stride];
            if (step > 0) prefetch(i, step - 1, d_output, gradients.features);
            add_to(d_output + (row * hidden), hidden, d_hidden);
            lstm_cell_gradient(cell(i, step), d_hidden, &d_cells[i * hidden], d_gates);
            add_to(d_gates, gates, gradients.bias + (sequences_[i].index * inputs_.bias_stride));
            add_to_rows(symbols(row), d_gates, gradients.table);
        }
        multiply({&d_sums[waiting * stride], running(step), gates, stride}, transposed,
                 {.columns = operand_count(step)}, {d_operands.data(), width});
        for (std::size_t i = 0; i < running(step); ++i) {
            std::copy_n(&d_operands[i * width], features,
                        gradients.features + (batch_row(i, step) * features));
        }
        waiting += running(step);
        if (step == 0 || waiting + running(step - 1) > capacity) {
            const std::size_t columns = waiting == running(step) ? operand_count(step) : width;
            multiply(Matrix{d_sums.get(), waiting, gates, stride}.transposed(),
                     Matrix{operands.get(), waiting, columns, width + row_padding},
                     Product::added_to(gradients.weights, width));
            waiting = 0;
        }
    }
    for (std::size_t i = 0; i < sequences_.size(); ++i) {
        float* d_state = gradients.state + (sequences_[i].index * 2 * hidden);
        std::copy_n(&d_operands[(i * width) + features], hidden, d_state);
        std::copy_n(&d_cells[i * hidden], hidden, d_state + hidden);
    }
}

} // namespace rostrum::generators
