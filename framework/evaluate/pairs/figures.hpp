#pragma once

#include "stats/set_comparison.hpp"

#include <rostrum/results.hpp>

/// From the values of single pairs to a system's figures.
namespace rostrum::evaluate {

/// What the pair metrics say of one output. A target without an output has one that failed.
struct PairRow {
    std::size_t target = 0;
    bool has_failed = false;
    /// For each metric, of the output against the target, and of the target against itself.
    std::vector<double> values;
    std::vector<double> own;
};

/// One figure, with a number for each target: the mean over its outputs, or NaN.
struct TargetValues {
    std::vector<double> values;
    std::vector<double> chance;
    std::vector<double> own;
};

/// `mismatched` and `other_targets` hold the metric's values where outputs, or targets, meet
/// targets that are not theirs. Unless `direction` is 0, an output that failed, or has no value
/// where its target has one, gets the worst of all.
TargetValues by_target(std::span<const PairRow> rows, std::size_t metric, int direction,
                       std::span<const double> mismatched, std::span<const double> other_targets,
                       std::size_t targets);

/// The mean of several figures, each times its sign.
TargetValues mean_of_figures(std::span<const std::pair<const TargetValues*, int>> figures);

/// Averages over targets. All systems get the same jackknife groups, so their tests are paired.
class TargetMeans {
public:
    TargetMeans(const stats::Origins& origins, std::uint64_t seed);

    stats::SetScore estimate(std::span<const double> values) const;
    results::PairedFigure figure(const TargetValues& figure) const;

private:
    std::vector<std::size_t> group_of_;
};

} // namespace rostrum::evaluate
