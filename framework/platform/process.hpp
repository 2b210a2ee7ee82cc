#pragma once

#include <csignal>

/// Settings of the whole process. They are for a program's `main`; the library calls none of them.
namespace rostrum::platform {

inline constexpr int interrupted_status = 128 + SIGINT;

/// On Ctrl-C or SIGTERM, calls `cancel` in the signal handler. If the process is still there after
/// a second and a half, it exits with `interrupted_status`, which no write of ours minds.
void catch_interrupts(void (*cancel)());

/// On a fatal signal inside a plugin, names it and its piece on standard error and exits with 1.
void report_crashes();

/// Lets `report_crashes` speak on this thread even after its stack has overflowed.
void reserve_signal_stack();

/// Makes a write past the quota an error with a message, where it would kill the process.
void survive_quotas();

/// Each stage of a pass and each step of training frees and allocates the same large buffers. Left
/// alone, glibc returns them to the system, and faulting them back in costs as much as the work.
void keep_freed_memory();

} // namespace rostrum::platform
