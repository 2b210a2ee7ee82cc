#pragma once

#include "stats/set_comparison.hpp"

#include <rostrum/results.hpp>

namespace rostrum::evaluate {

/// Up to this many candidates, every pair gets a verdict. Beyond it, each candidate is tested
/// against the leader and against its neighbour, so that the results grow in proportion.
inline constexpr std::size_t most_compared_pairwise = 30;

struct ScoredCandidate {
    stats::SetScore score;
    /// Why a set metric marked the candidate. It is empty if none did.
    std::string flag;
};

/// Fills in the ranking and the verdicts. `candidates` has one entry for each comparison.
void rank(results::Findings& findings, std::span<const ScoredCandidate> candidates);

} // namespace rostrum::evaluate
