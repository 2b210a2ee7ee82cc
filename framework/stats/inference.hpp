#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "stats/sample.hpp"

namespace rostrum::stats {

inline constexpr double confidence = 0.95;
inline constexpr double significance = 0.05;

/// A figure, and the same figure with each group of pieces left out of both sets.
struct Estimate {
    double value = undefined;
    std::array<double, group_count> replicates{};

    /// A figure that no piece can move.
    static Estimate fixed(double value);

    /// The grouped jackknife's.
    double standard_error() const;

    /// Applies `combine` to the values and to each pair of replicates.
    template <class Combine> Estimate with(const Estimate& other, Combine combine) const {
        Estimate result{.value = combine(value, other.value)};
        for (std::size_t group = 0; group < group_count; ++group) {
            result.replicates[group] = combine(replicates[group], other.replicates[group]);
        }
        return result;
    }
};

/// Student's t, for intervals at `confidence`.
class StudentT {
public:
    explicit StudentT(double freedom);

    double freedom() const { return freedom_; }
    /// Half the width of an interval, in standard errors.
    double critical() const { return critical_; }
    double margin(const Estimate& estimate) const { return critical_ * estimate.standard_error(); }
    /// The two-sided p-value of `effect`.
    double p_value(double effect, double standard_error) const;

private:
    double freedom_;
    double critical_;
};

/// Student's t for a jackknife whose smaller set has `pieces` pieces, at least two.
struct JackknifeT : StudentT {
    explicit JackknifeT(std::size_t pieces);
};

double chi_squared_quantile(double freedom, double probability);

/// Holm's step-down correction. Undefined p-values stay so and do not count as tests.
/// `untested` counts further members of the family, as if their p-values were 1.
std::vector<double> holm(std::span<const double> p_values, std::size_t untested = 0);

/// The chance that a Pearson type III variable of mean 0 and variance 1 exceeds `z`.
double pearson_tail(double z, double skewness);

} // namespace rostrum::stats
