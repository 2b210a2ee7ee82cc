#include "survey/ratings.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>

#include <boost/math/distributions/students_t.hpp>

namespace rostrum::survey {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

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

/// NaN counts as 0.
Ratings given(const Ratings& ratings) {
    return ratings.array().isNaN().select(0, ratings);
}

Eigen::VectorXd row_counts(const Ratings& ratings) {
    return ratings.array().isFinite().cast<double>().rowwise().sum();
}

double grand_mean(const Ratings& ratings) {
    return given(ratings).sum() / row_counts(ratings).sum();
}

Ratings as_column(std::span<const double> values) {
    return Eigen::VectorXd::Map(values.data(), std::ssize(values));
}

/// The variance of the grand mean if the rows were independent. Rows of unlike size count as fewer.
Component spread_of_rows(const Ratings& ratings) {
    const Eigen::VectorXd counts = row_counts(ratings);
    const double squared_total = counts.sum() * counts.sum();
    const double rows = squared_total / counts.squaredNorm();
    const double squares =
        given(ratings.array() - grand_mean(ratings)).rowwise().sum().squaredNorm();
    return {.variance = rows > 1 ? squares / squared_total * rows / (rows - 1) : unknown,
            .freedom = rows - 1};
}

/// What the spreads of rows and of columns both hold. In a full table that is what neither a row's
/// nor a column's mean explains. With gaps, rows also differ by their columns and columns by their
/// rows, so it is the whole spread of the cells, as in two-way clustering.
Component residual_of(const Ratings& ratings) {
    if (ratings.hasNaN()) return spread_of_rows(ratings.reshaped());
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
Component combine(Component rows, std::span<const Component> columns, Component residual) {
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
    return {variance, variance * variance / uncertainty};
}

Component crossed_spread(const Ratings& ratings) {
    return combine(spread_of_rows(ratings), std::array{spread_of_rows(ratings.transpose())},
                   residual_of(ratings));
}

bool shows_spread(Component spread) {
    return spread.variance >= 1e-20 && spread.freedom > 0;
}

Estimate student(double value, Component spread) {
    // Ratings that all agree show no spread to judge by, which is not the same as certainty.
    if (!shows_spread(spread)) return {.value = value};
    const double error = std::sqrt(spread.variance);
    const double margin = error * quantile(boost::math::students_t(spread.freedom), 0.975);
    return {.value = value,
            .low = value - margin,
            .high = value + margin,
            .p_value = two_sided(value / error, spread.freedom)};
}

/// The score interval and test of a share, from so many independent answers.
Estimate wilson(double share, double count, double freedom) {
    const double t = quantile(boost::math::students_t(freedom), 0.975);
    const double pull = t * t / count;
    const double centre = (share + (pull / 2)) / (1 + pull);
    const double margin = std::sqrt(pull * ((share * (1 - share)) + (pull / 4))) / (1 + pull);
    return {.value = share,
            .low = std::min(share, centre - margin),
            .high = std::max(share, centre + margin),
            .p_value = two_sided((2 * share - 1) * std::sqrt(count), freedom)};
}

/// The mean of `a` less that of `b`: full tables with the same rows, and columns of their own.
Estimate crossed_difference(const Ratings& a, const Ratings& b) {
    const Component of_a = residual_of(a);
    const Component of_b = residual_of(b);
    const Ratings differences = as_column(row_means(a)) - as_column(row_means(b));
    return student(grand_mean(differences),
                   combine(spread_of_rows(differences),
                           std::array{spread_of_rows(a.transpose()), spread_of_rows(b.transpose())},
                           {of_a.variance + of_b.variance, of_a.freedom + of_b.freedom}));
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
    const Eigen::VectorXd means = given(ratings).rowwise().sum().cwiseQuotient(row_counts(ratings));
    return {means.begin(), means.end()};
}

Estimate mean_of(std::span<const double> values) {
    const Ratings column = as_column(values);
    return student(grand_mean(column), spread_of_rows(column));
}

Estimate share_of(std::span<const double> values) {
    const Ratings column = as_column(values);
    const double count = row_counts(column).sum();
    if (count < 2) return {.value = grand_mean(column)};
    return wilson(grand_mean(column), count, std::numeric_limits<double>::infinity());
}

Estimate crossed_mean(const Ratings& ratings) {
    return student(grand_mean(ratings), crossed_spread(ratings));
}

Estimate crossed_share(const Ratings& shares, double answers) {
    const double share = grand_mean(shares);
    const Component spread = crossed_spread(shares);
    if (std::isnan(spread.variance)) return {.value = share};
    // Answers that hang together are worth as many independent ones as would give their variance.
    const double count = answers * row_counts(shares).sum();
    if (shows_spread(spread))
        return wilson(share, std::min(count, share * (1 - share) / spread.variance),
                      spread.freedom);
    return wilson(
        share, count,
        std::min(spread_of_rows(shares).freedom, spread_of_rows(shares.transpose()).freedom));
}

Estimate system_difference(const Ratings& a, const Ratings& b) {
    return a.hasNaN() ? crossed_mean(a - b) : crossed_difference(a, b);
}

Estimate group_difference(const Ratings& a, const Ratings& b) {
    if (!a.hasNaN() && !b.hasNaN()) return crossed_difference(a.transpose(), b.transpose());
    // The groups share only some songs. Taking them to share none errs on the safe side.
    const Component of_a = crossed_spread(a);
    const Component of_b = crossed_spread(b);
    const double variance = of_a.variance + of_b.variance;
    const auto uncertainty = [](Component part) {
        return shows_spread(part) ? part.variance * part.variance / part.freedom : 0;
    };
    return student(grand_mean(a) - grand_mean(b),
                   {variance, variance * variance / (uncertainty(of_a) + uncertainty(of_b))});
}

Estimate rank_correlation(std::span<const double> x, std::span<const double> y, double free_share) {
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
    const double count = std::round(free_share * static_cast<double>(x_ranks.size()));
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
