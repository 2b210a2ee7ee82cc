#pragma once

#include "evaluate/measured_set.hpp"

namespace rostrum::evaluate {

/// What the set metrics say of one candidate.
struct SetMetricResults {
    /// The records of those that need the training set.
    results::ByName<Value> audits;
    std::optional<results::AuditedSets> audited;
    results::ByName<Value> others;
    /// Why one of them marked the candidate; empty if none did.
    std::string flag;
};

/// One result for each of `sets` after the first, which is the reference.
std::vector<SetMetricResults> run_set_metrics(const Evaluation& evaluation,
                                              std::span<const MeasuredSet> sets,
                                              const registry::Services& services);

std::vector<results::SetIdentity> identify_training_sets(const Evaluation& evaluation);

/// The name under which reports ask for the pieces that an audit read.
std::string audited_name(const LabelledSet& set);

/// The host's distance kernel, for `registry::SetRequest::distances`.
rostrum_status lend_distances(const rostrum_distance_job* job);

} // namespace rostrum::evaluate
