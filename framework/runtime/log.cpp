#include "runtime/log.hpp"

#include "runtime/context.hpp"

namespace rostrum::log {
namespace {

void send(LogLevel level, std::string_view message) {
    const LogSink& sink = runtime::Context::current().log;
    if (sink.message) sink.message(level, message);
}

} // namespace

void info(std::string_view message) {
    send(LogLevel::info, message);
}

void warn(std::string_view message) {
    send(LogLevel::warning, message);
}

void error(std::string_view message) {
    send(LogLevel::error, message);
}

void progress(std::string_view task, double fraction, std::string_view message) {
    const LogSink& sink = runtime::Context::current().log;
    if (sink.progress) sink.progress(task, fraction, message);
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

} // namespace rostrum::log
