#include "runtime/cancel.hpp"

#include <rostrum/error.hpp>

#include <atomic>
#include <csignal>

namespace rostrum::runtime {
namespace {

std::atomic<bool> interrupted = false;

} // namespace

void catch_interrupts() {
    struct sigaction action{};
    action.sa_handler = [](int) { interrupted = true; };
    action.sa_flags = SA_RESTART | static_cast<int>(SA_RESETHAND);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

bool cancelled() {
    return interrupted;
}

void throw_if_cancelled() {
    if (interrupted) throw Cancelled();
}

} // namespace rostrum::runtime
