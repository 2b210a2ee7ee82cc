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
    /// The plugin of `current()` or, on a plugin's own thread, of the job that started last.
    static const char* likely_plugin();

    const char* plugin;
    const char* piece;

private:
    const Activity* outer_;
};

} // namespace rostrum::registry
