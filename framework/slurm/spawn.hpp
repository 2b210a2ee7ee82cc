#pragma once

#include <string>
#include <vector>

namespace rostrum::slurm {

struct Reply {
    bool is_ok = false;
    std::string out;
    std::string err;
};

/// Runs one of Slurm's commands from PATH, with no shell. Ctrl-C does not reach it, so that a
/// submission is never cut off with its job's number untold; only one that `may_be_cut_off` ends
/// with `Cancelled`. Throws `UsageError` if there is no such command.
Reply spawn(std::vector<std::string> arguments, bool may_be_cut_off = false);

} // namespace rostrum::slurm
