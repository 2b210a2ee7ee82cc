/// Statistics of ratings. Each listener rates each song, so ratings are not independent: listeners
/// differ in strictness and taste, and songs within a system differ in merit. Both count as samples
/// from a larger population.
#pragma once

#include <Eigen/Core>

#include <limits>
#include <span>
#include <vector>

namespace rostrum::survey {

/// Holds every row's rating of every column.
using Ratings = Eigen::MatrixXd;

std::vector<double> row_means(const Ratings& ratings);
inline std::vector<double> column_means(const Ratings& ratings) {
    return row_means(ratings.transpose());
}

/// A figure with its 95% interval and the two-sided test against 0. NaN where the data are too few
/// to say.
struct Estimate {
    double value = std::numeric_limits<double>::quiet_NaN();
    double low = std::numeric_limits<double>::quiet_NaN();
    double high = std::numeric_limits<double>::quiet_NaN();
    double p_value = std::numeric_limits<double>::quiet_NaN();
};

/// The mean of independent values, with Student's interval.
Estimate mean_of(std::span<const double> values);

/// The mean, with rows and columns as crossed random effects. The interval needs two of each.
Estimate crossed_mean(const Ratings& ratings);

/// The mean of `a` less that of `b`, which have the same rows and columns of their own: two systems
/// heard by the same listeners or, transposed, two groups of listeners who heard the same songs.
Estimate crossed_difference(const Ratings& a, const Ratings& b);

/// Spearman's correlation over the pairs in which `x` is defined.
Estimate rank_correlation(std::span<const double> x, std::span<const double> y);

} // namespace rostrum::survey
