#pragma once

#include "evaluate/measured_set.hpp"

namespace rostrum::evaluate {

/// What the results say of any set, measured or not.
Value describe_set(const LabelledSet& set, const char* role);

/// The counts, means and deviations of one layer of a set.
Value describe_layer(const MeasuredSet& set, std::size_t layer, const Features& features,
                     const char* role);

/// Adds to the description of the whole pieces what is said only once of a set.
void add_set_details(Value& tree, const MeasuredSet& set, const MeasuredSet& reference,
                     const Features& features);

/// Adds each piece's name and values, unless the set was sampled. Its table is then empty.
void move_values(Value& tree, MeasuredSet& set, const Features& features);

} // namespace rostrum::evaluate
