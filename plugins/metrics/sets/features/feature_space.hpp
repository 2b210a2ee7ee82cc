#pragma once

#include <functional>
#include <string>
#include <vector>

#include <rostrum/set_metric.hpp>

/// What the set metrics over feature vectors share: standardising, and the real-music baseline.
namespace rostrum::feature_space {

/// Standardised features, a row for each piece.
struct Cloud {
    std::size_t columns = 0;
    std::vector<double> values;

    std::size_t size() const { return columns > 0 ? values.size() / columns : 0; }
    FeatureRows rows() const { return {values, columns}; }
};

struct Measure {
    /// The names of the figures; the first is `value`.
    std::vector<std::string> names;
    /// With fewer pieces on a side, the figures are null.
    std::size_t least_pieces;
    std::function<std::vector<double>(const Cloud& reference, const Cloud& candidate)> figures;
};

/// Measures a candidate against the reference, then real music and the candidate alike against a
/// part of the reference, since these measures depend on the sizes of the sets.
///
/// Each feature is centred on the reference's mean and scaled to a total variance of 1 there, so
/// that a matrix weighs as much as a number. Features that most of the reference lacks are left
/// out, and then pieces that lack any other.
Value compare(const SetJob& job, const Set& candidate, const Measure& measure);

} // namespace rostrum::feature_space
