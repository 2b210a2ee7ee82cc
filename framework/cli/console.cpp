#include "cli/console.hpp"

#include <indicators/progress_bar.hpp>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <unistd.h>

#include <chrono>

namespace rostrum::cli {
namespace {

class Console {
public:
    explicit Console(bool is_quiet) {
        logger_.set_pattern("%v");
        if (is_quiet) logger_.set_level(spdlog::level::warn);
    }

    void message(LogLevel level, std::string_view text) {
        if (std::exchange(shows_bar_, false)) std::cerr << "\r\033[K";
        switch (level) {
        case LogLevel::info: logger_.info("{}", printable(text, true)); break;
        case LogLevel::warning: logger_.warn("warning: {}", printable(text, true)); break;
        case LogLevel::error: logger_.error("error: {}", printable(text, true)); break;
        }
        last_shown_ = Clock::now();
    }

    void progress(std::string_view task, double fraction, std::string_view detail) {
        using namespace std::chrono_literals;
        namespace option = indicators::option;
        const Clock::duration pause = is_terminal_ ? 100ms : 15s;
        if (!logger_.should_log(spdlog::level::info) || Clock::now() - last_shown_ < pause) return;
        last_shown_ = Clock::now();
        const auto percent = static_cast<std::size_t>(std::clamp(100 * fraction, 0.0, 99.0));
        if (!is_terminal_)
            return logger_.info("{}: {}% {}", printable(task), percent, printable(detail));
        indicators::ProgressBar(option::BarWidth{16},
                                option::PrefixText{printable(task.substr(0, 20)) + " "},
                                option::PostfixText{printable(detail.substr(0, 34))},
                                option::ShowPercentage{true}, option::Stream{std::cerr})
            .set_progress(percent);
        shows_bar_ = true;
    }

private:
    using Clock = std::chrono::steady_clock;

    spdlog::logger logger_{"rostrum", std::make_shared<spdlog::sinks::stderr_sink_st>()};
    Clock::time_point last_shown_ = Clock::now();
    bool is_terminal_ = isatty(STDERR_FILENO) != 0;
    bool shows_bar_ = false;
};

} // namespace

LogSink console_sink(bool is_quiet) {
    const auto console = std::make_shared<Console>(is_quiet);
    return {std::bind_front(&Console::message, console),
            std::bind_front(&Console::progress, console)};
}

std::string printable(std::string_view text, bool keep_lines) {
    std::string safe(text);
    for (std::size_t at = 0; at < safe.size(); ++at) {
        const auto byte = static_cast<unsigned char>(safe[at]);
        // Terminals obey U+0080 to U+009F too.
        if (byte == 0xc2 && (static_cast<unsigned char>(safe[at + 1]) & 0xe0U) == 0x80) {
            safe[at] = safe[at + 1] = '?';
        } else if ((byte < ' ' || byte == 0x7f) && !(keep_lines && byte == '\n')) {
            safe[at] = byte == '\t' ? ' ' : '?';
        }
    }
    return safe;
}

} // namespace rostrum::cli
