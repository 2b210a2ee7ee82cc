#pragma once

#include <vectors/measures.hpp>

/// What the set metrics over feature vectors share: standardising, and their record.
namespace rostrum::feature_space {

/// Each feature is centred on the reference's mean and scaled to a total variance of 1 there, so
/// that a matrix weighs as much as a number. Features that most of the reference lacks are left
/// out, and then pieces that lack any other.
Value compare(const SetJob& job, const Set& candidate, const vectors::Measure& measure);

} // namespace rostrum::feature_space
