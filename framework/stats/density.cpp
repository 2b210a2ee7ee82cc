#include "stats/density.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace rostrum::stats {
namespace {

constexpr double kernel_reach = 6; // bandwidths

/// Two densities at the nodes of the finer one.
struct OnOneGrid {
    OnOneGrid(const Density& p, const Density& q)
        : OnOneGrid(p.grid().step <= q.grid().step ? std::pair(&p, &q) : std::pair(&q, &p)) {}
    explicit OnOneGrid(std::pair<const Density*, const Density*> finer_first)
        : grid(finer_first.first->grid()), fine(finer_first.first->values()),
          other(finer_first.second->on(grid)) {}

    /// The integral of the smaller of the two, which takes the place of `other`.
    double overlap(Range range) {
        std::vector<float>& shared = other;
        for (std::size_t node = 0; node < grid.size; ++node) {
            shared[node] = std::min(shared[node], fine[node]);
        }
        // Each node stands for half a step to either side; the range may end inside that.
        const auto edge = [&](double position) {
            return std::clamp(grid.place(position) + 0.5, 0.0, static_cast<double>(grid.size));
        };
        const auto part_before = [&](double place) {
            const auto node = static_cast<std::size_t>(place);
            return node < grid.size ? shared[node] * (place - std::floor(place)) : 0.0;
        };
        const double from = edge(range.from);
        const double to = edge(range.to);
        const double whole = std::reduce(shared.begin() + static_cast<std::ptrdiff_t>(from),
                                         shared.begin() + static_cast<std::ptrdiff_t>(to), 0.0);
        return std::clamp((whole - part_before(from) + part_before(to)) * grid.step, 0.0, 1.0);
    }

    Grid grid;
    std::span<const float> fine;
    std::vector<float> other;
};

} // namespace

Density::Density(const Histogram& histogram, double bandwidth)
    : histogram_(&histogram), grid_(histogram.grid()) {
    const double width = bandwidth / grid_.step;
    const auto reach = static_cast<std::size_t>(std::ceil(kernel_reach * width));
    kernel_.resize((2 * reach) + 1);
    for (std::size_t tap = 0; tap <= reach; ++tap) {
        const double z = static_cast<double>(tap) / width;
        kernel_[reach + tap] = kernel_[reach - tap] = static_cast<float>(std::exp(-z * z / 2));
    }
    grid_.origin -= static_cast<double>(reach) * grid_.step;
    grid_.size += 2 * reach;
    padded_weights_.resize(grid_.size + (2 * reach));
    values_.resize(grid_.size);
    leave_out(group_count);
}

void Density::leave_out(std::size_t group) {
    const double count = histogram_->weights(group, &padded_weights_[kernel_.size() - 1]);
    const double area = std::accumulate(kernel_.begin(), kernel_.end(), 0.0) * grid_.step;
    const auto scale = static_cast<float>(1 / (area * count));
    for (float& tap : kernel_) {
        tap *= scale;
    }
    kernels::convolve(padded_weights_.data(), kernel_, values_);
}

std::vector<float> Density::on(const Grid& other) const {
    std::vector<float> result(other.size);
    const double start = grid_.place(other.origin);
    const double stride = other.step / grid_.step;
    const auto last = static_cast<double>(grid_.size - 1);
    for (std::size_t node = 0; node < other.size; ++node) {
        const double place = start + (stride * static_cast<int>(node));
        if (place >= 0 && place < last) {
            const auto below = static_cast<int>(place);
            const float* around = values_.data() + below;
            result[node] =
                around[0] + (static_cast<float>(place - below) * (around[1] - around[0]));
        }
    }
    return result;
}

std::vector<double> Density::averaged_on(const Grid& coarse) const {
    std::vector<double> mass_before(grid_.size + 1);
    for (std::size_t node = 0; node < grid_.size; ++node) {
        mass_before[node + 1] = mass_before[node] + (values_[node] * grid_.step);
    }
    const auto mass_below = [&](double position) {
        const double place =
            std::clamp(grid_.place(position) + 0.5, 0.0, static_cast<double>(grid_.size));
        const std::size_t node = std::min(static_cast<std::size_t>(place), grid_.size - 1);
        return std::lerp(mass_before[node], mass_before[node + 1],
                         place - static_cast<double>(node));
    };
    std::vector<double> result(coarse.size);
    for (std::size_t node = 0; node < coarse.size; ++node) {
        const double from = coarse.at(node) - (coarse.step / 2);
        result[node] = (mass_below(from + coarse.step) - mass_below(from)) / coarse.step;
    }
    return result;
}

double Density::quantile(double share) const {
    std::size_t node = 0;
    for (double mass = 0; mass < share && node + 1 < grid_.size; ++node) {
        mass += values_[node] * grid_.step;
    }
    return grid_.at(node);
}

double overlap(const Density& p, const Density& q, Range range) {
    return OnOneGrid(p, q).overlap(range);
}

double GapNoise::add(const Density& p, const Density& q, Range range) {
    OnOneGrid both(p, q);
    const std::size_t nodes = both.other.size();
    step_ = both.grid.step;
    if (first_gaps_.empty()) {
        first_gaps_.resize(nodes);
        std::ranges::transform(both.fine, both.other, first_gaps_.begin(), std::minus{});
        sums_.resize(nodes);
        squares_.resize(nodes);
    }
    for (std::size_t node = 0; node < nodes; ++node) {
        // Counting from the first replicate keeps the small differences in single precision.
        const float change = both.fine[node] - both.other[node] - first_gaps_[node];
        sums_[node] += change;
        squares_[node] += change * change;
    }
    return both.overlap(range);
}

double GapNoise::expected_loss() const {
    constexpr auto groups = static_cast<float>(group_count);
    double deviations = 0;
    for (std::size_t node = 0; node < sums_.size(); ++node) {
        const float scatter = squares_[node] - (sums_[node] * sums_[node] / groups);
        deviations += std::sqrt(std::max(0.0F, scatter) * (groups - 1) / groups);
    }
    // The overlap loses half the mean size of a normal gap.
    return deviations * step_ / std::sqrt(2 * std::numbers::pi);
}

double divergence(const Density& p, const Density& q) {
    const std::vector<float> others = q.on(p.grid());
    double sum = 0;
    for (std::size_t node = 0; node < others.size(); ++node) {
        if (const double own = p.values()[node]; own > 0) {
            sum -= own *
                   std::log(((1 - divergence_epsilon) * others[node] / own) + divergence_epsilon);
        }
    }
    return std::max(0.0, sum * p.grid().step);
}

} // namespace rostrum::stats
