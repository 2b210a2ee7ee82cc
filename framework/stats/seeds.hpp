#pragma once

#include <cstddef>
#include <span>

#include "stats/inference.hpp"

/// Figures of systems that were trained several times. docs/2-concepts/statistics.md gives the
/// method.
namespace rostrum::stats {

/// What the differences between a system's seeds say of the noise in their mean.
struct SeedSpread {
    /// Of the mean. It holds both training and each seed's own sampling.
    double variance = 0;
    /// The part of the mean's jackknife variance that `variance` holds already.
    double sampled = 0;
    /// It is 0 if nothing is known of training.
    double freedom = 0;
    /// Taken from other systems, and so not independent of their spreads.
    bool is_borrowed = false;
};

/// A figure's mean over seeds.
struct SeedMean {
    Estimate estimate;
    SeedSpread spread;
    std::size_t seeds = 0;
};

/// Seeds whose figure is undefined are left out.
SeedMean mean_over(std::span<const Estimate> seeds);

/// The spread to assume for a single seed: that of the systems which have several, pooled.
SeedSpread borrowed_spread(std::span<const SeedMean> systems);

/// The noise in a mean over seeds, or in the difference of two. Without a spread it is the
/// jackknife's alone, and it is never less than that.
class Noise {
public:
    /// `units` is the number of independent pieces in the smallest set, at least two.
    Noise(const Estimate& estimate, std::size_t units, SeedSpread first, SeedSpread second = {});

    /// Half the width of the interval.
    double margin() const;
    /// The two-sided p-value of `effect`.
    double p_value(double effect) const;

private:
    double sampling_error_;
    StudentT sampling_;
    double error_ = 0;
    StudentT all_;
};

} // namespace rostrum::stats
