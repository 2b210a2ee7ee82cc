#pragma once

#include <rostrum/log_sink.hpp>

namespace rostrum::cli {

/// Writes to standard error. Progress is a bar on a terminal, and otherwise a line now and then.
/// If quiet, it leaves only warnings and errors.
LogSink console_sink(bool is_quiet);

} // namespace rostrum::cli
