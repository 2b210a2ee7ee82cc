#include "stats/inference.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/gamma.hpp>

namespace rostrum::stats {
namespace {

using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
using StudentsT = boost::math::students_t_distribution<double, InDoubles>;

} // namespace

Estimate Estimate::fixed(double value) {
    Estimate estimate{.value = value};
    estimate.replicates.fill(value);
    return estimate;
}

double Estimate::standard_error() const {
    const double mean = std::accumulate(replicates.begin(), replicates.end(), 0.0) / group_count;
    double scatter = 0;
    for (const double replicate : replicates) {
        scatter += (replicate - mean) * (replicate - mean);
    }
    return std::sqrt(scatter * (group_count - 1) / group_count);
}

StudentT::StudentT(double freedom)
    : freedom_(freedom), critical_(quantile(StudentsT(freedom), (1 + confidence) / 2)) {}

JackknifeT::JackknifeT(std::size_t pieces)
    : StudentT(static_cast<double>(std::min(pieces, group_count) - 1)) {}

double StudentT::p_value(double effect, double standard_error) const {
    if (effect == 0) {
        return 1;
    }
    return standard_error > 0 ? 2 * cdf(StudentsT(freedom_), -std::abs(effect) / standard_error)
                              : 0;
}

double chi_squared_quantile(double freedom, double probability) {
    return 2 * boost::math::gamma_p_inv(freedom / 2, probability, InDoubles{});
}

std::vector<double> holm(std::span<const double> p_values, std::size_t untested) {
    std::vector<std::size_t> tests;
    for (std::size_t i = 0; i < p_values.size(); ++i) {
        if (!std::isnan(p_values[i])) {
            tests.push_back(i);
        }
    }
    std::ranges::sort(tests, {}, [&](std::size_t i) { return p_values[i]; });
    std::vector<double> adjusted(p_values.size(), undefined);
    auto remaining = static_cast<double>(tests.size() + untested);
    double highest = 0;
    for (const std::size_t test : tests) {
        highest = std::clamp(p_values[test] * remaining--, highest, 1.0);
        adjusted[test] = highest;
    }
    return adjusted;
}

double pearson_tail(double z, double skewness) {
    constexpr double nearly_normal = 0.01;
    if (skewness < nearly_normal) {
        return std::erfc(z / std::numbers::sqrt2) / 2;
    }
    const double shape = 4 / (skewness * skewness);
    const double x = shape + (z * std::sqrt(shape));
    return x > 0 ? boost::math::gamma_q(shape, x, InDoubles{}) : 1;
}

} // namespace rostrum::stats
