#pragma once

#include <cmath>
#include <cstddef>
#include <numbers>
#include <vector>

#include <rostrum/random.hpp>

#include "stats/set_comparison.hpp"

namespace rostrum::stats::testing {

inline double normal(Random& random) {
    const double radius = std::sqrt(-2 * std::log(1 - random.uniform()));
    return radius * std::cos(2 * std::numbers::pi * random.uniform());
}

inline Column scalars(std::vector<double> values) {
    return {.width = 1, .values = std::move(values)};
}

template <class Draw> Column drawn(std::size_t pieces, std::size_t width, Draw draw) {
    Column column{.width = width, .values = std::vector<double>(pieces * width)};
    for (double& value : column.values) {
        value = draw();
    }
    return column;
}

/// A whole number, a skewed number and a vector, as features of music are.
inline Table music_like(std::size_t pieces, Random& random, double shift = 0) {
    return {drawn(pieces, 1, [&] { return std::round((4 * (normal(random) + shift)) + 20); }),
            drawn(pieces, 1, [&] { return std::exp(0.7 * (normal(random) + shift)); }),
            drawn(pieces, 12, [&] { return random.uniform() * (1 + (shift / 2)); })};
}

inline SetComparison compared(const Table& reference, const Table& candidate,
                              const Options& options = {}) {
    const std::array candidates{&candidate};
    return compare_sets(reference, candidates, options).front();
}

inline FeatureComparison compared(const Column& reference, const Column& candidate,
                                  Method method = Method::standard) {
    return compared(Table{reference}, Table{candidate}, {.method = method, .ceiling = false})
        .features.front();
}

} // namespace rostrum::stats::testing
