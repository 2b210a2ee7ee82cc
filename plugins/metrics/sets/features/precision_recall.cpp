#include "feature_space.hpp"

namespace rostrum::feature_space {
namespace {

struct PrecisionRecall {
    static constexpr About about{
        .name = "precision_recall",
        .version = 1,
        .summary =
            "How much of the candidate lies among real music, and how much real music it covers.",
        .details = "Each piece has a ball that reaches its k-th nearest neighbour in its own set, "
                   "in the standardised "
                   "features. `precision` is the share of candidate pieces inside a reference "
                   "ball, `recall` the share "
                   "of reference pieces inside a candidate ball, and `value` their harmonic mean; "
                   "higher is closer. "
                   "Needs more than k pieces a side. After Kynkaanniemi et al. (2019).",
        .groups = "set_metrics",
        .position = 3};

    int k = 3;
    static constexpr std::tuple params{
        param(&PrecisionRecall::k, "k", "The neighbour that sets a ball's radius").range(1, 100)};

    Value operator()(const SetJob& job, const Set& candidate) const {
        return compare(job, candidate, vectors::precision_recall(static_cast<std::size_t>(k)));
    }
};

} // namespace
} // namespace rostrum::feature_space

ROSTRUM_PLUGINS(rostrum::feature_space::PrecisionRecall)
