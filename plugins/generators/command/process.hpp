#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace rostrum::command {

/// One run of an outside program.
struct Invocation {
    std::vector<std::string> arguments; ///< The program first. No shell reads them.
    std::filesystem::path directory;
    std::chrono::duration<double> time_limit{};
    std::function<bool()> cancelled = [] { return false; };
};

struct Outcome {
    enum class Ending : std::uint8_t { exited, signalled, timed_out, cancelled };

    Ending ending = Ending::exited;
    int code = 0;       ///< The exit status, or the signal.
    std::string output; ///< The last part of its standard output and error.
};

/// Runs the program to its end, then ends whatever it left running in its process group.
/// Throws if it cannot be started.
Outcome run_process(const Invocation& invocation);

} // namespace rostrum::command
