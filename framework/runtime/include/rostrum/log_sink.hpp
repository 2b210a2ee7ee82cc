#pragma once

#include <functional>
#include <string_view>

namespace rostrum {

enum class LogLevel { info, warning, error };

/// Where messages and progress go. Either function may be empty. They are called one at a time,
/// but from any thread, and their text may hold whatever a user's files do.
struct LogSink {
    std::function<void(LogLevel, std::string_view message)> message;
    /// Called often. `fraction` runs from 0 to 1.
    std::function<void(std::string_view task, double fraction, std::string_view detail)> progress;
};

} // namespace rostrum
