#pragma once

#include "slurm/client.hpp"

namespace rostrum::slurm {

std::vector<std::string> warnings_in(const fs::path& log);

/// Why a job left nothing in the cache: its ending, the path of its log, and the last lines there.
/// `job` has no state if Slurm has forgotten it.
std::string account_of_failure(const QueuedJob& job, const fs::path& log);

} // namespace rostrum::slurm
