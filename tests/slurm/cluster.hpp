#pragma once

#include "support/program.hpp"

#include <cstdlib>

namespace rostrum::test {

/// While it lives, Slurm's commands are stand-ins, unless tests/slow/slurm/cluster has started a
/// real Slurm. No test reaches any other.
class Cluster {
public:
    Cluster() {
        if (is_real()) return;
        setenv("STAND_IN", state.path().c_str(), 1);
        setenv("PATH", ((source_dir() / "tests/slurm/stand-in:").string() + path_).c_str(), 1);
    }
    ~Cluster() {
        run_program(state, {"bash", "-c", is_real() ? "scancel --user=$UID" : "scancel *"});
        setenv("PATH", path_.c_str(), 1);
    }
    Cluster(const Cluster&) = delete;
    Cluster& operator=(const Cluster&) = delete;

    static bool is_real() { return std::getenv("ROSTRUM_TEST_CLUSTER") != nullptr; }

    /// The stand-ins' folder.
    Scratch state;

private:
    std::string path_ = std::getenv("PATH");
};

} // namespace rostrum::test
