#pragma once

#include <rostrum/log_sink.hpp>

#include <string>

namespace rostrum::cli {

/// Writes to standard error. Progress is a bar on a terminal, and otherwise a line now and then.
/// If quiet, it leaves only warnings and errors.
LogSink console_sink(bool is_quiet);

/// Text whose control characters cannot steer a terminal. Line breaks stay if asked for.
std::string printable(std::string_view text, bool keep_lines = false);

} // namespace rostrum::cli
