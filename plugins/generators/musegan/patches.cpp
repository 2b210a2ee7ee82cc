#include "musegan/patches.hpp"

#include "kit/layers/layers.hpp"
#include "kit/training/runtime.hpp"
#include "musegan/fused.hpp"

#include <bit>
#include <cstring>

namespace rostrum::generators::musegan {
namespace {

bool is_silent(const float* octave) {
    std::array<std::uint64_t, 6> words{};
    std::memcpy(words.data(), octave, sizeof words);
    return (words[0] | words[1] | words[2] | words[3] | words[4] | words[5]) == 0;
}

void add_scaled(float factor, const float* row, std::int64_t size, float* sums) {
#pragma omp simd
    for (std::int64_t i = 0; i < size; ++i) sums[i] += factor * row[i];
}

} // namespace

Patches::Patches(const torch::Tensor& view, bool is_sparse)
    : rows_(view.contiguous().view({view.size(0) * view.size(1), -1})) {
    if (!is_sparse || !is_fused(view)) return;
    cells_.resize(view.size(0));
    const auto patches = static_cast<int>(view.size(1));
    const auto columns = static_cast<int>(rows_.size(1));
    in_parallel(cells_.size(), [&](std::size_t phrase) {
        const int first = static_cast<int>(phrase) * patches;
        const float* octave = rows_.const_data_ptr<float>() + std::int64_t{first} * columns;
        for (int row = first; row < first + patches; ++row) {
            for (int column = 0; column < columns; column += 12, octave += 12) {
                if (is_silent(octave)) continue;
                unsigned sounding = 0;
                for (unsigned i = 0; i < 12; ++i)
                    sounding |= static_cast<unsigned>(octave[i] != 0) << i;
                for (; sounding != 0; sounding &= sounding - 1) {
                    const int i = std::countr_zero(sounding);
                    cells_[phrase].push_back({row, column + i, octave[i]});
                }
            }
        }
    });
}

void Patches::multiply(const torch::Tensor& matrix, const torch::Tensor& bias,
                       const torch::Tensor& sums) const {
    sums.copy_(cells_.empty() ? dense(rows_, matrix, bias) : bias);
    if (cells_.empty()) return;
    const torch::Tensor by_input = matrix.t().contiguous();
    const std::int64_t width = matrix.size(0);
    const float* weights = by_input.const_data_ptr<float>();
    auto* out = sums.data_ptr<float>();
    in_parallel(cells_.size(), [&](std::size_t phrase) {
        for (const auto& [row, column, value] : cells_[phrase])
            add_scaled(value, weights + column * width, width, out + row * width);
    });
}

torch::Tensor Patches::matrix_gradient(const torch::Tensor& d_sums) const {
    if (cells_.empty()) return product(d_sums.t(), rows_);
    const std::int64_t width = d_sums.size(1);
    const torch::Tensor parts = torch::zeros({std::ssize(cells_), rows_.size(1), width});
    const float* slopes = d_sums.const_data_ptr<float>();
    in_parallel(cells_.size(), [&](std::size_t phrase) {
        float* part = parts.data_ptr<float>() + phrase * parts.stride(0);
        for (const auto& [row, column, value] : cells_[phrase])
            add_scaled(value, slopes + row * width, width, part + column * width);
    });
    return parts.sum(0).t();
}

} // namespace rostrum::generators::musegan
