#pragma once

#include <string>
#include <string_view>

/// Messages and progress, on standard error.
namespace rostrum::log {

/// Leaves only warnings and errors.
void be_quiet();

void info(std::string_view message);
void warn(std::string_view message);
void error(std::string_view message);

/// A bar on a terminal, and otherwise a line now and then. Cheap to call often.
void progress(std::string_view task, double fraction, std::string_view message);

/// Text whose control characters cannot steer a terminal. Line breaks stay if asked for.
std::string printable(std::string_view text, bool keep_lines = false);

} // namespace rostrum::log
