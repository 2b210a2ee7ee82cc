#include <registry/activity.hpp>

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <tuple>

namespace rostrum::registry {
namespace {

thread_local const Activity* innermost = nullptr;
/// A plugin's own threads have no activity: they are laid to the last job that started.
std::atomic<const char*> running_job = nullptr;

void say(const char* text) {
    std::ignore = write(STDERR_FILENO, text, std::strlen(text));
}

void on_fatal_signal(int signal) {
    const Activity* activity = Activity::current();
    const char* plugin = activity ? activity->plugin : running_job.load();
    if (!plugin) {
        raise(signal);
        return;
    }
    say("error: the plugin '");
    say(plugin);
    say(signal == SIGABRT  ? "' aborted"
        : signal == SIGFPE ? "' crashed (arithmetic fault)"
                           : "' crashed");
    if (activity && activity->piece) {
        say(" while reading '");
        say(activity->piece);
        say("'");
    }
    say("\n");
    _exit(1);
}

} // namespace

Activity::Activity(const char* plugin, const char* piece)
    : plugin(plugin), piece(piece), outer_(innermost) {
    reserve_signal_stack();
    innermost = this;
    if (!piece) running_job = plugin;
}

Activity::~Activity() {
    innermost = outer_;
    if (!piece) running_job = nullptr;
}

const Activity* Activity::current() {
    return innermost;
}

void report_crashes() {
    struct sigaction action{};
    action.sa_handler = on_fatal_signal;
    action.sa_flags = SA_ONSTACK | static_cast<int>(SA_RESETHAND);
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
        sigaction(signal, &action, nullptr);
}

void reserve_signal_stack() {
    thread_local std::array<char, 65536> memory;
    [[maybe_unused]] thread_local const bool reserved = [] {
        stack_t stack{};
        sigaltstack(nullptr, &stack);
        if (stack.ss_flags != SS_DISABLE) return true; // a sanitizer has its own
        stack = {.ss_sp = memory.data(), .ss_flags = 0, .ss_size = memory.size()};
        return sigaltstack(&stack, nullptr) == 0;
    }();
}

} // namespace rostrum::registry
