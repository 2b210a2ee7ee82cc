#include "musegan/fused.hpp"

#include <cmath>
#include <numeric>

namespace rostrum::generators::musegan {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// Rows taken several at a time, so that the inner loops are long however few the channels.
struct Lines {
    explicit Lines(const torch::Tensor& rows)
        : channels(rows.size(1)), width(channels * std::gcd(rows.size(0), channels < 64 ? 8 : 1)),
          count(rows.numel() / width) {}

    /// Calls `visit(block, offset)` for each line, with the blocks on all threads.
    template <class Visit> void for_each(Visit visit) const {
        at::parallel_for(0, blocks, count * width < 32'768 ? blocks : 1,
                         [&](std::int64_t block, std::int64_t end) {
                             for (; block < end; ++block) {
                                 for (auto line = count * block / blocks;
                                      line < count * (block + 1) / blocks; ++line)
                                     visit(block, line * width);
                             }
                         });
    }

    /// The means, for each channel, of two numbers that `add(offset, firsts, seconds)` sums.
    template <class Add> [[nodiscard]] std::vector<std::array<double, 2>> means(Add add) const {
        std::vector<float> sums(2 * blocks * width);
        for_each([&](std::int64_t block, std::int64_t offset) {
            add(offset, &sums[2 * block * width], &sums[(2 * block + 1) * width]);
        });
        std::vector<std::array<double, 2>> result(channels);
        const double share = static_cast<double>(channels) / static_cast<double>(count * width);
        for (std::int64_t first = 0; first < std::ssize(sums); first += channels) {
            const auto which = first / width % 2;
            for (std::int64_t channel = 0; channel < channels; ++channel)
                result[channel][which] += share * sums[first + channel];
        }
        return result;
    }

    /// Repeats the first row's numbers along a line.
    void spread(float* numbers) const {
        for (std::int64_t at = channels; at < width; ++at) numbers[at] = numbers[at - channels];
    }

    std::int64_t channels;
    std::int64_t width;
    std::int64_t count;
    std::int64_t blocks = at::get_num_threads();
};

struct Normalise : torch::autograd::Function<Normalise> {
    static torch::Tensor forward(AutogradContext* context, const torch::Tensor& rows,
                                 const torch::Tensor& weight, const torch::Tensor& bias,
                                 torch::nn::BatchNorm1dImpl* norm, float slope) {
        const Lines lines(rows);
        const std::int64_t width = lines.width;
        const float* x = rows.const_data_ptr<float>();
        const auto moments = lines.means([=](std::int64_t offset, float* sums, float* squares) {
#pragma omp simd
            for (std::int64_t i = 0; i < width; ++i) {
                sums[i] += x[offset + i];
                squares[i] += x[offset + i] * x[offset + i];
            }
        });

        const torch::Tensor saved = torch::empty({4, width});
        auto* scale = saved.data_ptr<float>();
        float* shift = scale + width;
        float* means = shift + width;
        float* precisions = means + width;
        const float* weights = weight.const_data_ptr<float>();
        const float* biases = bias.const_data_ptr<float>();
        auto* running_mean = norm->running_mean.data_ptr<float>();
        auto* running_variance = norm->running_var.data_ptr<float>();
        const auto momentum = static_cast<float>(norm->options.momentum().value());
        const auto count = static_cast<double>(rows.size(0));
        for (std::int64_t c = 0; c < lines.channels; ++c) {
            const auto [mean, square] = moments[c];
            const double variance = std::max(square - mean * mean, 0.0);
            means[c] = static_cast<float>(mean);
            precisions[c] = static_cast<float>(1 / std::sqrt(variance + norm->options.eps()));
            scale[c] = weights[c] * precisions[c];
            shift[c] = biases[c] - means[c] * scale[c];
            running_mean[c] += momentum * (means[c] - running_mean[c]);
            running_variance[c] += momentum * (static_cast<float>(variance * count / (count - 1)) -
                                               running_variance[c]);
        }
        lines.spread(scale);
        lines.spread(shift);

        torch::Tensor result = torch::empty_like(rows);
        auto* y = result.data_ptr<float>();
        lines.for_each([=](std::int64_t /*block*/, std::int64_t offset) {
#pragma omp simd
            for (std::int64_t i = 0; i < width; ++i) {
                const float sum = x[offset + i] * scale[i] + shift[i];
                const float leaked = slope * sum;
                y[offset + i] = sum > leaked ? sum : leaked;
            }
        });
        context->save_for_backward({rows, result, saved});
        context->saved_data["slope"] = slope;
        return result;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const Lines lines(saved[0]);
        const std::int64_t width = lines.width;
        const float* x = saved[0].const_data_ptr<float>();
        const float* scale = saved[2].const_data_ptr<float>();
        const float* means = scale + 2 * width;
        const float* precisions = means + width;
        const torch::Tensor d_rows = at::leaky_relu_backward(
            gradients[0].contiguous(), saved[1], context->saved_data["slope"].toDouble(), true);
        auto* d = d_rows.data_ptr<float>();
        const auto moments = lines.means([=](std::int64_t offset, float* sums, float* products) {
#pragma omp simd
            for (std::int64_t i = 0; i < width; ++i) {
                sums[i] += d[offset + i];
                products[i] += d[offset + i] * x[offset + i];
            }
        });

        const torch::Tensor d_weight = torch::empty(lines.channels);
        const torch::Tensor d_bias = torch::empty(lines.channels);
        auto* d_weights = d_weight.data_ptr<float>();
        auto* d_biases = d_bias.data_ptr<float>();
        std::vector<float> terms(2 * width);
        float* factor = terms.data();
        float* constant = factor + width;
        const auto count = static_cast<double>(d_rows.size(0));
        for (std::int64_t c = 0; c < lines.channels; ++c) {
            const auto [mean, product] = moments[c];
            const double along = (product - mean * means[c]) * precisions[c];
            d_weights[c] = static_cast<float>(along * count);
            d_biases[c] = static_cast<float>(mean * count);
            factor[c] = static_cast<float>(along * precisions[c]);
            constant[c] = static_cast<float>(mean) - factor[c] * means[c];
        }
        lines.spread(factor);
        lines.spread(constant);
        lines.for_each([=](std::int64_t /*block*/, std::int64_t offset) {
#pragma omp simd
            for (std::int64_t i = 0; i < width; ++i)
                d[offset + i] =
                    scale[i] * (d[offset + i] - factor[i] * x[offset + i] - constant[i]);
        });
        return {d_rows, d_weight, d_bias, {}, {}};
    }
};

} // namespace

torch::Tensor normalise_and_rectify(const torch::Tensor& rows, torch::nn::BatchNorm1d& norm,
                                    double slope) {
    if (!is_fused(rows) || !norm->is_training()) return torch::leaky_relu(norm(rows), slope);
    return Normalise::apply(rows.contiguous(), norm->weight, norm->bias, norm.get(),
                            static_cast<float>(slope));
}

} // namespace rostrum::generators::musegan
