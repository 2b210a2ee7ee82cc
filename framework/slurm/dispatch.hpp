#pragma once

#include "graph/job.hpp"

namespace rostrum::slurm {

/// How a job starts Rostrum.
struct Launch {
    fs::path program;
    std::vector<fs::path> plugin_path;
    /// For a node that asks for no number of cores.
    int cores = 1;
};

/// Makes a run leave its uncached models and samples to Slurm's jobs, and wait for them. It adopts
/// the jobs that an earlier call left, and cancels all if it is cancelled. If a job fails, those
/// that do not need it go on, and the run then fails.
void delegate(graph::ExecutionOptions& options, const Launch& launch);

} // namespace rostrum::slurm
