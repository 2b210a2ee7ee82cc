#pragma once

#include <rostrum/error.hpp>
#include <rostrum/value.hpp>
#include <support/files.hpp>

/// Slurm's commands. Nothing here needs its accounting.
namespace rostrum::slurm {

using JobId = std::uint64_t;

struct Submission {
    std::string name;
    /// As `graph::parse_resources` gives them.
    Value resources;
    /// The jobs that must succeed first.
    std::vector<JobId> after;
    /// Where its script and its log go.
    fs::path folder;
    /// The program and its arguments. No shell parses them.
    std::vector<std::string> command;
};

/// Slurm refused a job that it may take once others have ended.
struct NotNow : Error {
    using Error::Error;
};

JobId submit(const Submission& job);
fs::path log_in(const fs::path& folder);

struct QueuedJob {
    JobId id = 0;
    /// Such as PENDING or TIMEOUT.
    std::string state;
    std::string reason;
    std::string name;

    bool has_ended() const;
    /// Whether the cluster, and no fault of its own, ended it.
    bool was_ousted() const;
};

/// This user's jobs. Slurm forgets each some minutes after its end.
std::vector<QueuedJob> list_jobs();

void cancel(const std::vector<JobId>& jobs);

} // namespace rostrum::slurm
