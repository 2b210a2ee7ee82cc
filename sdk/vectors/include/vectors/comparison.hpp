#pragma once

#include <vectors/measures.hpp>

#include <cmath>

namespace rostrum::vectors {

/// One figure of a measure. What has too few pieces is NaN.
struct Figure {
    double value = NAN;
    /// With each group left out. Empty without groups, or if that leaves too few pieces.
    std::vector<double> replicates;
    /// A part of the reference against the rest, and as many candidate pieces against that rest.
    double baseline = NAN;
    double matched = NAN;
};

/// How many pieces the baseline has.
std::size_t baseline_size(const Cloud& real, const Cloud& made);

/// Measures a candidate against the reference, then real music and the candidate alike against a
/// part of the reference, since these measures depend on the sizes of the sets.
std::vector<Figure> compare(const SetJob& job, const Cloud& real, const Cloud& made,
                            const Measure& measure);

} // namespace rostrum::vectors
