/// Keeps users' names as text in each language that a report is written in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace rostrum::reports {

/// `xml` serves HTML and SVG, in content and in quoted attributes.
enum class Language : std::uint8_t { xml, markdown, latex };

/// Bytes that are not UTF-8 become U+FFFD, and control characters spaces.
std::string escape(std::string_view text, Language language);

/// The code points of `text`.
std::u32string decode(std::string_view text);
std::string encode(std::u32string_view text);

/// `text` with each absolute path in it cut down to its last part.
std::string without_paths(std::string_view text);

/// Lower-case letters, digits and hyphens alone: safe in a file name, an address and a LaTeX label.
std::string slug(std::string_view text);

} // namespace rostrum::reports
