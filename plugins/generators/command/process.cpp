#include "process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <tuple>

namespace rostrum::command {
namespace {

constexpr std::size_t kept_output_bytes = 8192;
constexpr int poll_milliseconds = 20;

class Pipe {
public:
    Pipe() {
        if (pipe2(ends_.data(), O_CLOEXEC) != 0) {
            throw std::system_error(errno, std::generic_category(), "cannot open a pipe");
        }
    }
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    ~Pipe() {
        close(reader());
        close(writer());
    }

    int reader() const { return ends_[0]; }
    int writer() const { return ends_[1]; }

    /// Whether there is something to read, after waiting for at most that long.
    bool ready(int milliseconds) const {
        pollfd watched{.fd = reader(), .events = POLLIN, .revents = 0};
        return poll(&watched, 1, milliseconds) > 0;
    }

private:
    std::array<int, 2> ends_{};
};

/// Runs between fork and exec, where a threaded program may make system calls but not allocate.
[[noreturn]] void become_program(const std::vector<char*>& argv, const char* directory,
                                 const Pipe& output, const Pipe& failure) {
    // A group of its own lets the time limit reach its children; the death signal covers a killed
    // host.
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, nullptr);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    // The host's standard output is for results alone.
    dup2(output.writer(), STDOUT_FILENO);
    dup2(output.writer(), STDERR_FILENO);
    if (chdir(directory) == 0) {
        execvp(argv.front(), argv.data());
    }
    const int error = errno;
    std::ignore = write(failure.writer(), &error, sizeof error);
    _exit(1);
}

/// The program's process group, which does not outlive this object.
class Child {
public:
    Child(const Invocation& invocation, const Pipe& output, const Pipe& failure) {
        std::vector<std::string> arguments = invocation.arguments;
        std::vector<char*> argv;
        argv.reserve(arguments.size() + 1);
        for (std::string& argument : arguments) {
            argv.push_back(argument.data());
        }
        argv.push_back(nullptr);
        pid_ = fork();
        if (pid_ < 0) {
            throw std::system_error(errno, std::generic_category(), "cannot start a process");
        }
        if (pid_ == 0) {
            become_program(argv, invocation.directory.c_str(), output, failure);
        }
        setpgid(pid_, pid_);
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() {
        kill(-pid_, SIGKILL);
        kill(pid_, SIGKILL);
        while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
        }
    }

    /// Leaves an ended child unreaped, so that its id is still ours when the group is killed.
    bool ended(Outcome& outcome) const {
        siginfo_t info{};
        if (waitid(P_PID, static_cast<id_t>(pid_), &info, WEXITED | WNOHANG | WNOWAIT) != 0) {
            throw std::system_error(errno, std::generic_category(), "cannot wait for the program");
        }
        outcome.ending =
            info.si_code == CLD_EXITED ? Outcome::Ending::exited : Outcome::Ending::signalled;
        outcome.code = info.si_status;
        return info.si_pid != 0;
    }

private:
    pid_t pid_ = 0;
};

/// One read empties a pipe of the usual capacity.
void read_tail(const Pipe& pipe, int milliseconds, std::string& tail) {
    if (!pipe.ready(milliseconds)) {
        return;
    }
    std::array<char, 65536> buffer{};
    const ssize_t size = read(pipe.reader(), buffer.data(), buffer.size());
    if (size > 0) {
        tail.append(buffer.data(), static_cast<std::size_t>(size));
    }
    if (tail.size() > kept_output_bytes) {
        tail.erase(0, tail.size() - kept_output_bytes);
    }
}

} // namespace

Outcome run_process(const Invocation& invocation) {
    const Pipe output;
    const Pipe failure;
    const Child child(invocation, output, failure);
    const auto started = std::chrono::steady_clock::now();

    Outcome outcome;
    while (!child.ended(outcome)) {
        if (invocation.cancelled()) {
            outcome.ending = Outcome::Ending::cancelled;
            break;
        }
        if (std::chrono::steady_clock::now() - started > invocation.time_limit) {
            outcome.ending = Outcome::Ending::timed_out;
            break;
        }
        read_tail(output, poll_milliseconds, outcome.output);
    }
    read_tail(output, 0, outcome.output);

    int error = 0;
    if (failure.ready(0) && read(failure.reader(), &error, sizeof error) > 0) {
        throw std::system_error(error, std::generic_category(),
                                "cannot start '" + invocation.arguments.front() + "' in " +
                                    invocation.directory.string());
    }
    return outcome;
}

} // namespace rostrum::command
