#include "feature_space.hpp"

namespace rostrum::feature_space {
namespace {

struct FrechetDistance {
    static constexpr About about{
        .name = "frechet_distance",
        .version = 1,
        .summary =
            "Squared Frechet distance between Gaussians fitted to the standardised features.",
        .details = "|m1 - m2|^2 + tr(C1 + C2 - 2 (C1 C2)^(1/2)); lower is closer. It is biased "
                   "upward in small sets, "
                   "so read `matched` against `baseline`. Needs two pieces a side. After Dowson "
                   "and Landau (1982) and "
                   "Heusel et al. (2017).",
        .groups = "set_metrics",
        .position = 1};

    Value operator()(const SetJob& job, const Set& candidate) const {
        return compare(job, candidate, vectors::frechet());
    }
};

} // namespace
} // namespace rostrum::feature_space

ROSTRUM_PLUGINS(rostrum::feature_space::FrechetDistance)
