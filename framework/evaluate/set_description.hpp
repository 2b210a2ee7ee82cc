#pragma once

#include "evaluate/measured_set.hpp"
#include "stats/inference.hpp"

namespace rostrum::evaluate {

results::SetIdentity identify_set(const LabelledSet& set, results::Role role);

/// The share of the outputs that have no fault, and its noise.
stats::Estimate valid_share(const MeasuredSet& set, std::uint64_t seed);

/// The counts, means and deviations of one layer of a set.
results::Set describe_layer(const MeasuredSet& set, std::size_t layer, const Features& features,
                            results::Role role);

/// Adds to the description of the whole pieces what is said only once of a set.
void add_set_details(results::Set& described, const MeasuredSet& set, const MeasuredSet& reference,
                     const Features& features);

/// Adds each piece's name and values, unless the set was sampled. Its table is then empty.
void move_values(results::Set& described, MeasuredSet& set, const Features& features);

} // namespace rostrum::evaluate
