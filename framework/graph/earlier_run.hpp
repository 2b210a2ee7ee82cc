#pragma once

#include "graph/destinations.hpp"

namespace rostrum::graph {

/// The owner of the ledger that lists, by their own ledgers, the outputs of a run in its output
/// folder. Another command that writes there changes such a ledger, and so takes that output over.
inline constexpr const char* run_owner = "last-run";

/// The ledgers of what earlier runs left in `real_out`, by relative name, with their digests.
std::map<std::string, std::string> earlier_outputs(const Plan& plan, const fs::path& real_out);

} // namespace rostrum::graph
