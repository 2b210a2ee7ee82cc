#include "stats/mgeval_divergence.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace rostrum::stats {
namespace {

constexpr std::size_t reading_count = 1000;
/// Terms this far below the nearest node's, in logarithms, are lost in the sum.
constexpr double negligible_exponent = 20;

struct WeightedNode {
    double position; // in bandwidths
    double weight;
};

double log_density(const std::vector<WeightedNode>& nodes, double position) {
    const auto exponent = [position](const WeightedNode& node) {
        return (node.position - position) * (node.position - position) / 2;
    };
    const auto from = [&nodes](double bound) {
        return std::ranges::lower_bound(nodes, bound, {}, &WeightedNode::position);
    };
    const auto above = std::min(from(position), nodes.end() - 1);
    const auto below = above == nodes.begin() ? above : above - 1;
    const double nearest = std::min(exponent(*below), exponent(*above));
    const double reach = std::sqrt(2 * (nearest + negligible_exponent));
    double sum = 0;
    for (const WeightedNode& node : std::span(from(position - reach), from(position + reach))) {
        sum += node.weight * std::exp(nearest - exponent(node));
    }
    return std::log(sum) - nearest;
}

std::vector<double> log_shares(const BinnedSample& sample) {
    const Grid& grid = sample.histogram->grid();
    std::vector<float> weights(grid.size);
    sample.histogram->weights(group_count, weights.data());
    std::vector<WeightedNode> nodes;
    for (std::size_t node = 0; node < grid.size; ++node) {
        if (weights[node] > 0) {
            nodes.push_back({grid.at(node) / sample.bandwidth, weights[node]});
        }
    }
    std::vector<double> logs(reading_count);
    double total = 0;
    for (std::size_t i = 0; i < reading_count; ++i) {
        const double position = std::lerp(sample.range.from, sample.range.to,
                                          static_cast<double>(i) / (reading_count - 1));
        logs[i] = log_density(nodes, position / sample.bandwidth);
        total += std::exp(logs[i]);
    }
    for (double& value : logs) {
        value -= std::log(total);
    }
    return logs;
}

} // namespace

double mgeval_divergence(const BinnedSample& p, const BinnedSample& q) {
    const std::vector<double> own = log_shares(p);
    const std::vector<double> other = log_shares(q);
    double sum = 0;
    for (std::size_t i = 0; i < reading_count; ++i) {
        sum += std::exp(own[i]) * (own[i] - other[i]);
    }
    return std::max(0.0, sum);
}

} // namespace rostrum::stats
