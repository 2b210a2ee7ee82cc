#include <algorithm>
#include <limits>

#include "feature_space.hpp"

namespace rostrum::feature_space {
namespace {

/// For each piece, the distance to its k-th nearest neighbour in its own set.
std::vector<float> radii_of(const SetJob& job, const Cloud& cloud, std::size_t k) {
    constexpr float far = std::numeric_limits<float>::infinity();
    std::vector<float> nearest(cloud.size() * k, far); // a heap for each piece
    std::vector<float> radii(cloud.size(), far);
    const auto offer = [&](std::size_t piece, float distance) {
        const auto heap = std::span(nearest).subspan(piece * k, k);
        std::ranges::pop_heap(heap);
        heap.back() = distance;
        std::ranges::push_heap(heap);
        radii[piece] = heap.front();
    };
    job.for_each_distance(
        cloud.rows(), [&](std::size_t row, std::size_t column, std::span<const float> distances) {
            for (const float distance : distances) {
                if (distance < radii[row]) offer(row, distance);
                if (distance < radii[column]) offer(column, distance);
                ++column;
            }
        });
    return radii;
}

double share_set(const std::vector<int>& flags) {
    return static_cast<double>(std::ranges::count(flags, 1)) / static_cast<double>(flags.size());
}

std::vector<double> precision_and_recall(const SetJob& job, const Cloud& real, const Cloud& made,
                                         std::size_t k) {
    const std::vector<float> real_radii = radii_of(job, real, k);
    const std::vector<float> made_radii = radii_of(job, made, k);
    std::vector<int> realistic(made.size());
    std::vector<int> recalled(real.size());
    job.for_each_distance(
        real.rows(), made.rows(),
        [&](std::size_t row, std::size_t column, std::span<const float> distances) {
            int reached = 0;
            for (std::size_t i = 0; i < distances.size(); ++i) {
                realistic[column + i] |= static_cast<int>(distances[i] <= real_radii[row]);
                reached |= static_cast<int>(distances[i] <= made_radii[column + i]);
            }
            recalled[row] |= reached;
        });
    const double precision = share_set(realistic);
    const double recall = share_set(recalled);
    return {precision + recall > 0 ? 2 * precision * recall / (precision + recall) : 0, precision,
            recall};
}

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
        const auto neighbours = static_cast<std::size_t>(k);
        const auto figures = [&](const Cloud& real, const Cloud& made) {
            return precision_and_recall(job, real, made, neighbours);
        };
        return compare(job, candidate,
                       {.names = {"value", "precision", "recall"},
                        .least_pieces = neighbours + 1,
                        .figures = figures});
    }
};

} // namespace
} // namespace rostrum::feature_space

ROSTRUM_PLUGINS(rostrum::feature_space::PrecisionRecall)
