#include "slurm/spawn.hpp"

#include "runtime/cancel.hpp"

#include <rostrum/error.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <memory>
#include <thread>

namespace rostrum::slurm {
namespace {

/// A nameless file. Unlike a pipe it never fills, and a command can outlive its reader.
class Capture {
public:
    Capture() {
        if (!file_) throw Error("cannot make a temporary file");
    }

    int descriptor() const { return fileno(file_.get()); }

    std::string text() const {
        std::string text(static_cast<std::size_t>(lseek(descriptor(), 0, SEEK_END)), '\0');
        text.resize(std::max<ssize_t>(pread(descriptor(), text.data(), text.size(), 0), 0));
        return text.erase(text.find_last_not_of('\n') + 1);
    }

private:
    std::unique_ptr<FILE, int (*)(FILE*)> file_{std::tmpfile(), std::fclose};
};

/// The caller's, but for the settings that would hide our jobs, multiply them or wait for them.
std::vector<char*> command_environment() {
    constexpr std::array harmful{"SQUEUE_",          "SCANCEL_",         "SBATCH_WAIT=",
                                 "SBATCH_CLUSTERS=", "SBATCH_ARRAY_INX", "SBATCH_ERROR="};
    std::vector<char*> kept;
    for (char** entry = environ; *entry; ++entry) {
        const auto names = [&](auto start) { return std::string_view(*entry).starts_with(start); };
        if (std::ranges::none_of(harmful, names)) kept.push_back(*entry);
    }
    kept.push_back(nullptr);
    return kept;
}

pid_t start(std::vector<std::string>& arguments, const Capture& out, const Capture& err) {
    std::vector<char*> pointers(arguments.size() + 1);
    std::ranges::transform(arguments, pointers.begin(), [](auto& text) { return text.data(); });
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, out.descriptor(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&streams, err.descriptor(), STDERR_FILENO);
    posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawnattr_t own_group;
    posix_spawnattr_init(&own_group);
    posix_spawnattr_setflags(&own_group, POSIX_SPAWN_SETPGROUP);
    pid_t child = 0;
    const int failure = posix_spawnp(&child, pointers.front(), &streams, &own_group,
                                     pointers.data(), command_environment().data());
    posix_spawnattr_destroy(&own_group);
    posix_spawn_file_actions_destroy(&streams);
    if (failure == ENOENT)
        throw UsageError(fmt::format("Slurm's command {} is not on PATH", arguments.front()));
    if (failure != 0) {
        throw Error(fmt::format("cannot start {}: {}", arguments.front(),
                                std::generic_category().message(failure)));
    }
    return child;
}

} // namespace

Reply spawn(std::vector<std::string> arguments, bool may_be_cut_off) {
    const Capture out;
    const Capture err;
    const pid_t child = start(arguments, out, err);
    int status = -1;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (may_be_cut_off && runtime::cancelled()) kill(-child, SIGKILL);
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    if (may_be_cut_off) runtime::throw_if_cancelled();
    return {status == 0, out.text(), err.text()};
}

} // namespace rostrum::slurm
