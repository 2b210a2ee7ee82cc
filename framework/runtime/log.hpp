#pragma once

#include <string>
#include <string_view>

/// Messages and progress, for the sink of the current context.
namespace rostrum::log {

void info(std::string_view message);
void warn(std::string_view message);

/// It is cheap to call this often.
void progress(std::string_view task, double fraction, std::string_view message);

} // namespace rostrum::log
