#pragma once

namespace rostrum::registry {

/// Notes, while it lives, which plugin this thread is in, so that a crash can be laid at its door.
class Activity {
public:
    Activity(const char* plugin, const char* piece = nullptr);
    ~Activity();
    Activity(const Activity&) = delete;
    Activity& operator=(const Activity&) = delete;

    /// This thread's innermost, or null. Safe in a signal handler.
    static const Activity* current();

    const char* plugin;
    const char* piece;

private:
    const Activity* outer_;
};

/// On a fatal signal inside a plugin, names it and its piece on standard error and exits with 1.
void report_crashes();

/// Lets `report_crashes` speak on this thread after its stack has overflowed, too.
void reserve_signal_stack();

} // namespace rostrum::registry
