/// Statistics of ratings. A listener rates many songs and a song has many listeners, so ratings are
/// not independent: listeners differ in strictness and taste, and songs within a system differ in
/// merit. Both count as samples from a larger population.
#pragma once

#include <Eigen/Core>

#include <limits>
#include <span>
#include <vector>

namespace rostrum::survey {

/// Holds each row's rating of each column, or NaN where it gave none.
using Ratings = Eigen::MatrixXd;

std::vector<double> row_means(const Ratings& ratings);
inline std::vector<double> column_means(const Ratings& ratings) {
    return row_means(ratings.transpose());
}

/// A figure with its 95% interval and the two-sided test against 0, or for a share against a half.
/// NaN where the data are too few to say.
struct Estimate {
    double value = std::numeric_limits<double>::quiet_NaN();
    double low = std::numeric_limits<double>::quiet_NaN();
    double high = std::numeric_limits<double>::quiet_NaN();
    double p_value = std::numeric_limits<double>::quiet_NaN();
};

/// The mean of the independent values that are defined, with Student's interval.
Estimate mean_of(std::span<const double> values);

/// The same for values from 0 to 1, with Wilson's interval.
Estimate share_of(std::span<const double> values);

/// The mean, with rows and columns as crossed random effects. The interval needs two of each.
Estimate crossed_mean(const Ratings& ratings);

/// The same where each cell is the share of yes among so many `answers`.
Estimate crossed_share(const Ratings& shares, double answers = 1);

/// The mean rating of system `a` less that of `b`, by the same listeners. If those heard only some
/// songs, each column must be one round in both.
Estimate system_difference(const Ratings& a, const Ratings& b);

/// The mean rating by the listeners `a` less that by `b`, of the same songs.
Estimate group_difference(const Ratings& a, const Ratings& b);

/// Spearman's correlation over the pairs that are defined, of which `free_share` count as
/// independent.
Estimate rank_correlation(std::span<const double> x, std::span<const double> y,
                          double free_share = 1);

} // namespace rostrum::survey
