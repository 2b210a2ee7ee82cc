#include "runtime/log.hpp"

#include <indicators/progress_bar.hpp>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <unistd.h>

#include <chrono>
#include <mutex>

namespace rostrum::log {
namespace {

using Clock = std::chrono::steady_clock;

struct Console {
    Console() { logger.set_pattern("%v"); }

    void write(spdlog::level::level_enum level, std::string_view prefix, std::string_view message) {
        const std::scoped_lock lock(mutex);
        if (std::exchange(shows_bar, false)) std::cerr << "\r\033[K";
        logger.log(level, "{}{}", prefix, printable(message, true));
        last_shown = Clock::now();
    }

    spdlog::logger logger{"rostrum", std::make_shared<spdlog::sinks::stderr_sink_st>()};
    std::mutex mutex;
    Clock::time_point last_shown = Clock::now();
    bool is_terminal = isatty(STDERR_FILENO) != 0;
    bool shows_bar = false;
};

Console& console() {
    static Console only;
    return only;
}

} // namespace

void be_quiet() {
    console().logger.set_level(spdlog::level::warn);
}

void info(std::string_view message) {
    console().write(spdlog::level::info, "", message);
}

void warn(std::string_view message) {
    console().write(spdlog::level::warn, "warning: ", message);
}

void error(std::string_view message) {
    console().write(spdlog::level::err, "error: ", message);
}

void progress(std::string_view task, double fraction, std::string_view message) {
    using namespace std::chrono_literals;
    namespace option = indicators::option;
    Console& out = console();
    const std::scoped_lock lock(out.mutex);
    const Clock::duration pause = out.is_terminal ? 100ms : 15s;
    if (!out.logger.should_log(spdlog::level::info) || Clock::now() - out.last_shown < pause)
        return;
    out.last_shown = Clock::now();
    const auto percent = static_cast<std::size_t>(std::clamp(100 * fraction, 0.0, 99.0));
    if (!out.is_terminal)
        return out.logger.info("{}: {}% {}", printable(task), percent, printable(message));
    indicators::ProgressBar(option::BarWidth{16},
                            option::PrefixText{printable(task.substr(0, 20)) + " "},
                            option::PostfixText{printable(message.substr(0, 34))},
                            option::ShowPercentage{true}, option::Stream{std::cerr})
        .set_progress(percent);
    out.shows_bar = true;
}

std::string printable(std::string_view text, bool keep_lines) {
    std::string safe(text);
    for (char& letter : safe) {
        const bool is_control = static_cast<unsigned char>(letter) < ' ' || letter == '\x7f';
        if (is_control && !(keep_lines && letter == '\n')) letter = letter == '\t' ? ' ' : '?';
    }
    return safe;
}

} // namespace rostrum::log
