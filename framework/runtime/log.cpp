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

void progress(std::string_view task, double fraction, std::string_view message) {
    const LogSink& sink = runtime::Context::current().log;
    if (sink.progress) sink.progress(task, fraction, message);
}

} // namespace rostrum::log
