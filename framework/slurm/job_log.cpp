#include "slurm/job_log.hpp"

#include <fmt/ranges.h>

#include <deque>
#include <fstream>

namespace rostrum::slurm {
namespace {

std::string ending_of(const std::string& state) {
    if (state.empty()) return "ended without its result";
    if (state == "COMPLETED") {
        return "completed, but its result is not in the cache; the cache must be on a file system "
               "that all machines share";
    }
    if (state == "TIMEOUT") return "ran out of 'time'; training resumes from its checkpoint";
    if (state == "OUT_OF_MEMORY") return "ran out of 'memory'";
    return "ended as " + state;
}

} // namespace

std::vector<std::string> warnings_in(const fs::path& log) {
    constexpr std::string_view mark = "warning: ";
    std::vector<std::string> warnings;
    std::ifstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with(mark)) warnings.push_back(line.substr(mark.size()));
    }
    return warnings;
}

std::string account_of_failure(const QueuedJob& job, const fs::path& log) {
    constexpr std::size_t lines_shown = 8;
    constexpr std::size_t longest_line = 500;
    const std::string ending = fmt::format("job {} {}", job.id, ending_of(job.state));
    std::ifstream lines(log);
    if (!lines) {
        return fmt::format("{}, and wrote no log at {}. It never started, or its machine cannot "
                           "write there",
                           ending, log.string());
    }
    std::deque<std::string> last;
    for (std::string line; std::getline(lines, line);) {
        last.push_back("\n    " + line.substr(0, longest_line));
        if (last.size() > lines_shown) last.pop_front();
    }
    return fmt::format("{}. Its log is {}{}", ending, log.string(), fmt::join(last, ""));
}

} // namespace rostrum::slurm
