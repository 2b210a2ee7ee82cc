#include "platform/process.hpp"

#include <registry/activity.hpp>

#include <malloc.h>
#include <sys/time.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstring>
#include <tuple>

namespace rostrum::platform {
namespace {

constexpr suseconds_t tick_microseconds = 50'000;
constexpr int ticks_of_grace = 30;

void (*cancel_work)() = nullptr;

void say(const char* text) {
    std::ignore = write(STDERR_FILENO, text, std::strlen(text));
}

void handle(int signal, void (*handler)(int), int flags) {
    struct sigaction action{};
    action.sa_handler = handler;
    action.sa_flags = flags;
    sigaction(signal, &action, nullptr);
}

/// Cancels again at each tick, to reach work that started after the signal.
void on_tick(int /*signal*/) {
    static std::atomic<int> ticks = 0;
    cancel_work();
    if (++ticks == ticks_of_grace) _exit(interrupted_status);
}

void on_interrupt(int /*signal*/) {
    static std::atomic_flag has_begun;
    cancel_work();
    if (has_begun.test_and_set()) return;
    handle(SIGALRM, on_tick, SA_RESTART);
    const itimerval ticking{{0, tick_microseconds}, {0, tick_microseconds}};
    setitimer(ITIMER_REAL, &ticking, nullptr);
}

void on_fatal_signal(int signal) {
    const char* plugin = registry::Activity::likely_plugin();
    if (!plugin) {
        raise(signal);
        return;
    }
    say("error: the plugin '");
    say(plugin);
    say(signal == SIGABRT  ? "' aborted"
        : signal == SIGFPE ? "' crashed (arithmetic fault)"
                           : "' crashed");
    const registry::Activity* activity = registry::Activity::current();
    if (activity && activity->piece) {
        say(" while reading '");
        say(activity->piece);
        say("'");
    }
    say("\n");
    _exit(1);
}

} // namespace

void catch_interrupts(void (*cancel)()) {
    cancel_work = cancel;
    for (const int signal : {SIGINT, SIGTERM}) handle(signal, on_interrupt, SA_RESTART);
}

void report_crashes() {
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
        handle(signal, on_fatal_signal, SA_ONSTACK | static_cast<int>(SA_RESETHAND));
}

void reserve_signal_stack() {
    thread_local std::array<char, 65536> memory;
    [[maybe_unused]] thread_local const bool reserved = [] {
        stack_t stack{};
        sigaltstack(nullptr, &stack);
        if (stack.ss_flags != SS_DISABLE) return true; // A sanitizer has its own.
        stack = {.ss_sp = memory.data(), .ss_flags = 0, .ss_size = memory.size()};
        return sigaltstack(&stack, nullptr) == 0;
    }();
}

void survive_quotas() {
    handle(SIGXFSZ, SIG_IGN, 0);
}

void keep_freed_memory() {
    constexpr int mebibyte = 1 << 20;
    mallopt(M_MMAP_THRESHOLD, 32 * mebibyte);
    mallopt(M_TRIM_THRESHOLD, 512 * mebibyte);
    mallopt(M_TOP_PAD, 64 * mebibyte);
}

} // namespace rostrum::platform
