#include <algorithm>
#include <numeric>

#include "feature_space.hpp"

namespace rostrum::feature_space {
namespace {

struct KernelDistance {
    static constexpr About about{
        .name = "kernel_distance",
        .version = 1,
        .summary = "Unbiased squared maximum mean discrepancy between the standardised features.",
        .details = "Mean k within the reference + mean k within the candidate - 2 mean k between "
                   "them, over distinct "
                   "pieces, with the rational quadratic kernel k = 1 / (1 + (d / width)^2). Lower "
                   "is closer; real music "
                   "gives about 0 at any size, and may give less. Needs two pieces a side. After "
                   "Gretton et al. (2012) "
                   "and Binkowski et al. (2018).",
        .groups = "set_metrics",
        .position = 2};

    double width = 4;
    static constexpr std::tuple params{
        param(&KernelDistance::width, "width",
              "Of the kernel, in standard deviations of the reference")
            .range(0.001, 1000)};

    Value operator()(const SetJob& job, const Set& candidate) const {
        const auto figures = [&](const Cloud& real, const Cloud& made) {
            return std::vector{mean_kernel(job, real.rows()) + mean_kernel(job, made.rows()) -
                               (2 * mean_kernel(job, real.rows(), made.rows()))};
        };
        return compare(job, candidate, {.names = {"value"}, .least_pieces = 2, .figures = figures});
    }

    template <class... Rows> double mean_kernel(const SetJob& job, Rows... rows) const {
        const auto squared_width = static_cast<float>(width * width);
        std::vector<float> kernels;
        double sum = 0;
        std::size_t count = 0;
        job.for_each_distance(
            rows..., [&](std::size_t, std::size_t, std::span<const float> distances) {
                kernels.resize(distances.size());
                std::ranges::transform(distances, kernels.begin(), [=](float distance) {
                    return squared_width / (squared_width + (distance * distance));
                });
                sum += std::reduce(kernels.begin(), kernels.end());
                count += kernels.size();
            });
        return sum / static_cast<double>(count);
    }
};

} // namespace
} // namespace rostrum::feature_space

ROSTRUM_PLUGINS(rostrum::feature_space::KernelDistance)
