#pragma once

#include <rostrum/results.hpp>

#include <span>

/// What is said of a system, from what is said of its seeds. Figures with intervals are left to
/// the caller.
namespace rostrum::evaluate {

/// Counts, means and deviations are over all the pieces. Examples are `typical`'s.
results::Set merged_set(std::span<const results::Set* const> seeds, const results::Set& typical);

/// Figures are means over the seeds, p-values the largest, and an audit is that of the seed which
/// copies most. Densities and sentences are `typical`'s.
results::Comparison merged_comparison(std::span<const results::Comparison* const> seeds,
                                      const results::Comparison& typical);

} // namespace rostrum::evaluate
