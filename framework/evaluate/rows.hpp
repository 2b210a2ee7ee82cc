#pragma once

#include "corpus/selector.hpp"
#include "evaluate/evaluate.hpp"

namespace rostrum::evaluate {

/// A loaded metric, and where its numbers lie in a row.
struct Feature {
    std::string label;
    registry::Metric metric;
    std::size_t offset = 0;

    std::span<const double> in(std::span<const double> row) const {
        return row.subspan(offset, metric.size());
    }
    results::FeatureValue value(std::span<const double> numbers) const;
};

/// The metrics of one evaluation. Many threads may use it at once.
class Features {
public:
    explicit Features(const std::vector<LabelledMetric>& metrics);

    const std::vector<Feature>& all() const { return features_; }
    /// Whether any relies on barlines or the grid.
    bool count_bars() const { return count_bars_; }

    /// Every feature side by side, NaN where undefined. `units`, if given, gets for each feature
    /// the values of its bars, tracks or pairs of tracks.
    std::vector<double> measure(const Piece& piece,
                                std::vector<std::vector<double>>* units = nullptr) const;

private:
    std::vector<Feature> features_;
    std::size_t width_ = 0;
    bool count_bars_ = false;
};

/// Leaves what is to be measured: the selected tracks, without the primer and the given tracks.
/// If tracks were given, `with_given` gets a copy that still has them.
void keep_measured(Score& score, const corpus::Selector& tracks, Score* with_given = nullptr);

} // namespace rostrum::evaluate
