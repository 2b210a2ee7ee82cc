#pragma once

#include <string>
#include <string_view>

namespace rostrum::formats {

/// Text up to its first NUL, with U+FFFD for whatever is not UTF-8.
std::string valid_utf8(std::string_view bytes);

/// The start of a file's text, fit to stand in a message.
std::string excerpt(std::string_view bytes);

} // namespace rostrum::formats
