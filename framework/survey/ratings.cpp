#include "survey/ratings.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>

#include <boost/math/distributions/students_t.hpp>

namespace rostrum::survey {
namespace {

/// One source's share in the variance of a mean, and the degrees of freedom that it was estimated
/// with.
struct Component {
    double variance = 0;
    double freedom = 0;
};

double average(std::span<const double> values) {
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

double co_moment(std::span<const double> x, std::span<const double> y) {
    const double x_mean = average(x);
    const double y_mean = average(y);
    return std::transform_reduce(x.begin(), x.end(), y.begin(), 0.0, std::plus{},
                                 [&](double a, double b) { return (a - x_mean) * (b - y_mean); });
}

Component spread_of_mean(std::span<const double> values) {
    const auto count = static_cast<double>(values.size());
    return {.variance = co_moment(values, values) / (count - 1) / count, .freedom = count - 1};
}

/// The share of what neither a row's nor a column's mean explains.
Component residual_of(const Ratings& ratings) {
    const auto rows = row_means(ratings);
    const auto columns = column_means(ratings);
    const double mean = average(rows);
    double squares = 0;
    for (Eigen::Index row = 0; row < ratings.rows(); ++row) {
        for (Eigen::Index column = 0; column < ratings.cols(); ++column) {
            squares += std::pow(ratings(row, column) - rows[row] - columns[column] + mean, 2);
        }
    }
    const auto freedom = static_cast<double>((rows.size() - 1) * (columns.size() - 1));
    return {.variance = squares / freedom / static_cast<double>(rows.size() * columns.size()),
            .freedom = freedom};
}

double two_sided(double t, double freedom) {
    return 2 * cdf(boost::math::students_t(freedom), -std::abs(t));
}

/// A quasi-F test (Clark, 1973) with Satterthwaite's degrees of freedom. The spreads of row and
/// column means each hold the residual, so it is taken off once; no component is allowed below
/// zero.
Estimate estimate(double value, Component rows, std::span<const Component> columns,
                  Component residual) {
    double variance = residual.variance;
    double residual_weight = 1;
    double uncertainty = 0;
    for (const auto source : {std::span<const Component>(&rows, 1), columns}) {
        double total = 0;
        for (const auto& component : source) total += component.variance;
        // Whole-number ratings make exact ties, which rounding must not decide.
        if (total <= residual.variance * (1 + 1e-9)) continue;
        variance += total - residual.variance;
        residual_weight -= 1;
        for (const auto& component : source)
            uncertainty += std::pow(component.variance, 2) / component.freedom;
    }
    uncertainty += std::pow(residual_weight * residual.variance, 2) / residual.freedom;
    // Ratings that all agree show no spread to judge by, which is not the same as certainty.
    if (!std::isfinite(uncertainty) || variance < 1e-20) return {.value = value};
    const double freedom = variance * variance / uncertainty;
    const double error = std::sqrt(variance);
    const double margin = error * quantile(boost::math::students_t(freedom), 0.975);
    return {.value = value,
            .low = value - margin,
            .high = value + margin,
            .p_value = two_sided(value / error, freedom)};
}

std::vector<double> mid_ranks(std::span<const double> values) {
    std::vector<double> sorted(values.begin(), values.end());
    std::ranges::sort(sorted);
    std::vector<double> ranks;
    for (const double value : values) {
        const auto ties = std::ranges::equal_range(sorted, value);
        ranks.push_back(static_cast<double>(ties.begin() - sorted.begin()) +
                        (static_cast<double>(ties.size()) / 2));
    }
    return ranks;
}

} // namespace

std::vector<double> row_means(const Ratings& ratings) {
    const Eigen::VectorXd means = ratings.rowwise().sum() / static_cast<double>(ratings.cols());
    return {means.begin(), means.end()};
}

Estimate mean_of(std::span<const double> values) {
    return estimate(average(values), spread_of_mean(values), {}, {.freedom = 1});
}

Estimate crossed_mean(const Ratings& ratings) {
    const auto rows = row_means(ratings);
    return estimate(average(rows), spread_of_mean(rows),
                    std::array{spread_of_mean(column_means(ratings))}, residual_of(ratings));
}

Estimate crossed_difference(const Ratings& a, const Ratings& b) {
    const Component of_a = residual_of(a);
    const Component of_b = residual_of(b);
    auto differences = row_means(a);
    std::ranges::transform(differences, row_means(b), differences.begin(), std::minus{});
    return estimate(average(differences), spread_of_mean(differences),
                    std::array{spread_of_mean(column_means(a)), spread_of_mean(column_means(b))},
                    {of_a.variance + of_b.variance, of_a.freedom + of_b.freedom});
}

Estimate rank_correlation(std::span<const double> x, std::span<const double> y) {
    std::vector<double> x_ranks;
    std::vector<double> y_ranks;
    for (std::size_t i = 0; i < x.size(); ++i) {
        if (std::isfinite(x[i]) && std::isfinite(y[i])) {
            x_ranks.push_back(x[i]);
            y_ranks.push_back(y[i]);
        }
    }
    x_ranks = mid_ranks(x_ranks);
    y_ranks = mid_ranks(y_ranks);
    const auto count = static_cast<double>(x_ranks.size());
    const double rho = co_moment(x_ranks, y_ranks) /
                       std::sqrt(co_moment(x_ranks, x_ranks) * co_moment(y_ranks, y_ranks));
    if (count < 5 || !std::isfinite(rho)) {
        return {.value = rho};
    }
    // Fisher's z with Bonett and Wright's variance. A perfect order is taken as half a swap short
    // of one, and no order can be rarer than one in all the orders that there are.
    const double nearly_one = 1 - (6 / (count * ((count * count) - 1)));
    const double bounded = std::clamp(rho, -nearly_one, nearly_one);
    const double margin = 1.959964 * std::sqrt((1 + (rho * rho / 2)) / (count - 3));
    const double p_value =
        two_sided(bounded * std::sqrt((count - 2) / (1 - (bounded * bounded))), count - 2);
    return {.value = rho,
            .low = std::min(rho, std::tanh(std::atanh(bounded) - margin)),
            .high = std::max(rho, std::tanh(std::atanh(bounded) + margin)),
            .p_value = std::max(p_value, 2 / std::tgamma(count + 1))};
}

} // namespace rostrum::survey
