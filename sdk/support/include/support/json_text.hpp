#pragma once

#include <rostrum/value.hpp>

#include <filesystem>
#include <functional>

namespace rostrum {

inline constexpr std::size_t max_json_depth = 64;
inline constexpr std::size_t max_json_keys = 10'000;

/// Allows comments and a byte-order mark, and refuses a key that an object repeats.
Value parse_json(std::string_view text);

/// Errors name the file.
Value read_json(const std::filesystem::path& path, std::size_t limit = std::string::npos);

/// Reads a value that a user typed: as JSON if it parses as that, and otherwise as text.
Value parse_value(std::string_view text);

/// Splits `NAME=VALUE`, and reads the value as `parse_value` does. Throws `UsageError`.
std::pair<std::string, Value> parse_assignment(std::string_view assignment);

/// The text is on one line unless an indent is given.
std::string to_json(const Value& value, int indent = -1);

/// Hands over the indented text and a final newline in parts, so that it is never held whole.
void stream_json(const Value& value, const std::function<void(std::string_view)>& take_part);

/// Adds numbers to `text`, between commas, with the shortest digits that read back exactly.
void append_numbers(std::string& text, std::span<const double> numbers,
                    std::string_view undefined = "null");

/// Text as it is, anything else as JSON.
std::string to_text(const Value& value);

/// The items of a list of texts.
std::vector<std::string> texts_of(const Value& list);

} // namespace rostrum
