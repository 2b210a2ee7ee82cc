#include "stats/distances.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace rostrum::stats {
namespace {

constexpr double cap_factor = 10;
/// Single-precision distances that are equal on paper differ by less than this share.
constexpr float float_noise = 2e-6F;
/// Of a float's 23 bits of mantissa, 9 are kept.
constexpr unsigned dropped_bits = 14;

/// A float's leading bits, which grow with its value.
std::uint32_t size_key(float distance) {
    return (std::bit_cast<std::uint32_t>(distance) + (1U << (dropped_bits - 1))) >> dropped_bits;
}

} // namespace

Distances::Distances(Pairs pairs, float zero_below)
    : pairs_(std::move(pairs)), zero_below_(zero_below), row_sums_(pairs_.rows()),
      column_sums_(pairs_.columns()) {
    pairs_.keep_if_worthwhile();
    pairs_.for_each_run([this](std::size_t row, std::size_t column, std::span<const float> run) {
        const double sum = kernels::accumulate(run, totals_, &column_sums_[column]);
        row_sums_[row] += sum;
        sum_ += sum;
    });
}

bool Distances::alike(float first, float second) const {
    return std::abs(first - second) <= std::max(zero_below_, float_noise * std::max(first, second));
}

double Distances::deviation(float cap, double repeats) {
    const float top = std::min(cap, most());
    if (alike(least(), top)) {
        return 0;
    }
    double sum = sum_;
    double squares = totals_.squares;
    if (cap < most()) {
        sum = squares = 0;
        const auto& counts = counts_by_size();
        for (std::size_t slot = 0; slot < counts.size(); ++slot) {
            const double size = std::min(cap, size_of(slot));
            sum += counts[slot] * size;
            squares += counts[slot] * size * size;
        }
    }
    // The two extremes alone give this much, whatever rounding does to the difference.
    const double span = top - least();
    const double scatter = std::max(squares - (sum * sum / count()), span * span / 2);
    return std::sqrt(scatter * repeats / ((count() * repeats) - 1));
}

double Distances::ninetieth_percentile() {
    if (most() == 0) {
        return 0;
    }
    const auto& counts = counts_by_size();
    std::size_t slot = 0;
    double seen = counts[0];
    const auto largest = [&](double rank) {
        while (seen <= rank) {
            seen += counts[++slot];
        }
        return static_cast<double>(size_of(slot));
    };
    const double rank = (count() - 1) / 10;
    const double above = largest(std::floor(rank));
    return std::lerp(above, largest(std::ceil(rank)), rank - std::floor(rank));
}

double Distances::ninetieth_percentile_floor() const {
    // Cantelli's inequality: at most nine tenths lie a third of a deviation below the mean.
    const double variance = std::max(0.0, (squares() / count()) - (mean() * mean()));
    return mean() - (std::sqrt(variance) / 3);
}

const std::vector<std::uint32_t>& Distances::counts_by_size() {
    if (counts_by_size_.empty()) {
        const std::uint32_t top = size_key(most());
        const std::uint32_t zero_slot = top - size_key(zero_below_) + 1;
        counts_by_size_.resize(zero_slot + 1);
        pairs_.for_each_run([&](std::size_t, std::size_t, std::span<const float> run) {
            for (const float distance : run) {
                ++counts_by_size_[std::min(top - size_key(distance), zero_slot)];
            }
        });
    }
    return counts_by_size_;
}

float Distances::size_of(std::size_t slot) const {
    if (slot + 1 == counts_by_size_.size()) {
        return 0;
    }
    const std::uint32_t key = size_key(most()) - static_cast<std::uint32_t>(slot);
    return std::bit_cast<float>(key << dropped_bits);
}

float shared_cap(Distances& first, Distances& second) {
    constexpr float no_cap = std::numeric_limits<float>::infinity();
    const double most = std::max(first.most(), second.most());
    if (most <= cap_factor * std::max(first.ninetieth_percentile_floor(),
                                      second.ninetieth_percentile_floor())) {
        return no_cap;
    }
    const double cap =
        cap_factor * std::max(first.ninetieth_percentile(), second.ninetieth_percentile());
    return cap > 0 && cap < most ? static_cast<float>(cap) : no_cap;
}

} // namespace rostrum::stats
