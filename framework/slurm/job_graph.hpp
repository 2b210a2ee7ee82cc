#pragma once

#include "graph/executor.hpp"

/// A job makes one vertex's model or samples. It gets a graph of its own, with that vertex and what
/// it needs, so that nothing done later to the user's graph can change it.
namespace rostrum::slurm {

/// Writes that graph into a job's folder. Throws `UsageError` if no other process could run it.
void write_job_graph(const graph::Job& job, const fs::path& folder);

/// The names of jobs' folders. Each is a digest of all that decides a vertex's output, and unlike a
/// cache key it is known before the vertex's inputs are made.
class Identities {
public:
    /// The sources of the run must have run.
    const std::string& of(const graph::Job& job);

private:
    std::map<std::size_t, std::string> by_vertex_;
};

/// Does the job of that folder. Its inputs must be in the cache, and its files as they were.
void run_job(const fs::path& folder, const graph::Installation& installation, bool allows_commands);

} // namespace rostrum::slurm
