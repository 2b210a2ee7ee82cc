#include "slurm/client.hpp"

#include "slurm/spawn.hpp"

#include <support/json_text.hpp>

#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <sstream>

namespace rostrum::slurm {
namespace {

/// The same for every job. Signals reach the program, since it takes the shell's place.
constexpr std::string_view script = "#!/bin/sh\nexec \"$@\"\n";

/// Slurm expands `%` in the name of a log, unless it holds a backslash, which is then the escape.
std::string literal_pattern(const std::string& path) {
    const char escape = path.find('\\') == std::string::npos ? '%' : '\\';
    std::string pattern;
    for (const char letter : path) pattern.append(letter == escape ? 2 : 1, letter);
    return pattern;
}

std::vector<std::string> options_asking_for(const Value& resources) {
    constexpr std::array<std::pair<const char*, const char*>, 7> names{
        {{"cores", "cpus-per-task"},
         {"memory", "mem"},
         {"time", "time"},
         {"partition", "partition"},
         {"account", "account"},
         {"qos", "qos"},
         {"constraint", "constraint"}}};
    std::vector<std::string> options;
    for (const auto& [resource, option] : names) {
        if (resources.contains(resource))
            options.push_back(fmt::format("--{}={}", option, to_text(resources[resource])));
    }
    if (resources.contains("gpus") && resources["gpus"].integer() > 0) {
        const Value& type = resources["gpu_type"];
        options.push_back(fmt::format("--gres=gpu:{}{}", type.is_text() ? type.text() + ":" : "",
                                      resources["gpus"].integer()));
    }
    return options;
}

/// 0 unless the text starts with a number.
JobId leading_id(std::string_view text) {
    JobId id = 0;
    std::from_chars(text.data(), text.data() + text.size(), id);
    return id;
}

} // namespace

fs::path log_in(const fs::path& folder) {
    return folder / "log";
}

JobId submit(const Submission& job) {
    replace_file(job.folder / "job.sh", script);
    std::vector<std::string> arguments{
        "sbatch",       "--parsable",         "--job-name=" + job.name,
        "--nodes=1",    "--ntasks=1",         "--requeue",
        "--export=ALL", "--open-mode=append", "--output=" + literal_pattern(log_in(job.folder))};
    std::ranges::move(options_asking_for(job.resources), std::back_inserter(arguments));
    if (!job.after.empty()) {
        arguments.push_back(fmt::format("--dependency=afterok:{}", fmt::join(job.after, ":")));
        arguments.emplace_back("--kill-on-invalid-dep=yes");
    }
    arguments.push_back(job.folder / "job.sh");
    std::ranges::copy(job.command, std::back_inserter(arguments));

    const Reply reply = spawn(std::move(arguments));
    // A site's wrapper may print a notice before the number.
    const JobId id = leading_id(reply.out.substr(reply.out.rfind('\n') + 1));
    if (reply.is_ok && id > 0) return id;
    const std::string refusal = "Slurm refused the job: " + reply.err + reply.out;
    // The user's limit on queued jobs is reached, or a job to wait for has just ended.
    for (const char* sign : {"SubmitJob", "Job dependency problem"}) {
        if (refusal.find(sign) != std::string::npos) throw NotNow(refusal);
    }
    throw Error(refusal);
}

bool QueuedJob::was_ousted() const {
    return state == "PREEMPTED" || state == "NODE_FAIL" || state == "BOOT_FAIL";
}

bool QueuedJob::has_ended() const {
    constexpr std::array endings{"COMPLETED", "FAILED",        "CANCELLED",
                                 "TIMEOUT",   "OUT_OF_MEMORY", "DEADLINE"};
    return was_ousted() || std::ranges::count(endings, state) > 0;
}

std::vector<QueuedJob> list_jobs() {
    const Reply reply = spawn({"squeue", "--noheader", "--all", "--states=all",
                               fmt::format("--user={}", getuid()), "--format=%i|%T|%r|%j"},
                              true);
    if (!reply.is_ok) throw Error("cannot ask Slurm about its jobs: " + reply.err);
    std::vector<QueuedJob> jobs;
    std::istringstream lines(reply.out);
    for (std::string line; std::getline(lines, line);) {
        std::istringstream fields(line);
        QueuedJob job{leading_id(line)};
        fields.ignore(std::ssize(line), '|');
        std::getline(std::getline(fields, job.state, '|'), job.reason, '|');
        if (std::getline(fields, job.name) && job.id > 0) jobs.push_back(std::move(job));
    }
    return jobs;
}

void cancel(const std::vector<JobId>& jobs) {
    if (jobs.empty()) return;
    std::vector<std::string> arguments{"scancel", "--quiet"};
    for (const JobId job : jobs) arguments.push_back(std::to_string(job));
    const Reply reply = spawn(std::move(arguments));
    if (!reply.is_ok)
        throw Error(fmt::format("cannot cancel the jobs {}: {}", fmt::join(jobs, " "), reply.err));
}

} // namespace rostrum::slurm
