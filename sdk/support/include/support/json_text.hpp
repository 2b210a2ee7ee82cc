#pragma once

#include <rostrum/value.hpp>

#include <filesystem>

namespace rostrum {

inline constexpr std::size_t max_json_depth = 64;
inline constexpr std::size_t max_json_keys = 10'000;

/// Allows comments and a byte-order mark, and refuses a key that an object repeats.
Value parse_json(std::string_view text);

/// Errors name the file.
Value read_json(const std::filesystem::path& path, std::size_t limit = std::string::npos);

/// On one line, or indented.
std::string to_json(const Value& value, int indent = -1);

/// Text as it is, anything else as JSON.
std::string to_text(const Value& value);

/// The items of a list of texts.
std::vector<std::string> texts_of(const Value& list);

} // namespace rostrum
