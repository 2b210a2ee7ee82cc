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
        return compare(job, candidate, vectors::kernel(width));
    }
};

} // namespace
} // namespace rostrum::feature_space

ROSTRUM_PLUGINS(rostrum::feature_space::KernelDistance)
