#include "process.hpp"

#include <rostrum/error.hpp>

#include <boost/asio/connect_pipe.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/readable_pipe.hpp>
#include <boost/asio/writable_pipe.hpp>
#include <boost/process/environment.hpp>
#include <boost/process/process.hpp>
#include <boost/process/start_dir.hpp>
#include <boost/process/stdio.hpp>
#include <sys/prctl.h>

#include <array>
#include <csignal>
#include <span>

namespace rostrum::command {
namespace {

namespace asio = boost::asio;
namespace process = boost::process;

constexpr std::size_t kept_output_bytes = 8192;
constexpr std::chrono::milliseconds between_polls{20};

/// Gives the program a process group, so that its children can be killed with it, and has it
/// killed if the host dies. This runs between fork and exec, and so must not allocate.
struct InOwnGroup {
    static process::error_code on_exec_setup(process::posix::default_launcher& /*launcher*/,
                                             const process::filesystem::path& /*program*/,
                                             const char* const*& /*arguments*/) {
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigset_t none;
        sigemptyset(&none);
        pthread_sigmask(SIG_SETMASK, &none, nullptr);
        return {};
    }
};

/// Keeps the end of what comes through a pipe, for as long as its context runs.
class Tail {
public:
    explicit Tail(asio::io_context& context) : pipe(context) {}

    void read() {
        pipe.async_read_some(
            asio::buffer(buffer_), [this](process::error_code error, std::size_t size) {
                text.append(buffer_.data(), size);
                text.erase(0, text.size() - std::min(text.size(), kept_output_bytes));
                if (!error) read();
            });
    }

    asio::readable_pipe pipe;
    std::string text;

private:
    std::array<char, 65536> buffer_{};
};

process::process start(asio::io_context& context, const Invocation& invocation, Tail& output) {
    const std::string& name = invocation.arguments.front();
    const process::filesystem::path program =
        name.find('/') == std::string::npos ? process::environment::find_executable(name) : name;
    // The host's standard output is for results alone, so both of the program's go to the pipe.
    asio::writable_pipe writer(context);
    asio::connect_pipe(output.pipe, writer);
    process::error_code error;
    process::process child = process::default_process_launcher()(
        context, error, program, std::span(invocation.arguments).subspan(1),
        process::process_stdio{nullptr, writer.native_handle(), writer.native_handle()},
        process::process_start_dir(invocation.directory.string()), InOwnGroup());
    if (error) {
        throw Error("cannot start '" + name + "' in " + invocation.directory.string() + ": " +
                    error.message());
    }
    return child;
}

} // namespace

Outcome run_process(const Invocation& invocation) {
    asio::io_context context;
    Tail output(context);
    process::process child = start(context, invocation, output);
    const auto deadline = std::chrono::steady_clock::now() + invocation.time_limit;
    const pid_t group = child.id();
    output.read();
    bool has_ended = false;
    child.async_wait([&](process::error_code /*error*/, int /*code*/) { has_ended = true; });

    using enum Outcome::Ending;
    Outcome outcome;
    while (!has_ended && outcome.ending == exited) {
        context.run_one_for(between_polls);
        if (invocation.cancelled())
            outcome.ending = cancelled;
        else if (!has_ended && std::chrono::steady_clock::now() > deadline)
            outcome.ending = timed_out;
    }
    kill(-group, SIGKILL);
    // This reads the last output. A process that left the group may hold the pipe open for ever.
    context.run_for(10 * between_polls);
    if (outcome.ending == exited && WIFSIGNALED(child.native_exit_code()))
        outcome.ending = signalled;
    outcome.code = child.exit_code();
    outcome.output = std::move(output.text);
    return outcome;
}

} // namespace rostrum::command
