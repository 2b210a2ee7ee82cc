#pragma once

#include <string>
#include <string_view>

namespace rostrum {

/// Text as one field of a CSV file. What a spreadsheet would run as a formula gets an apostrophe
/// in front. Numbers are not text: write those directly.
inline std::string csv_field(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    const bool is_formula = first != std::string_view::npos &&
                            std::string_view("=+-@").find(text[first]) != std::string_view::npos;
    // Some spreadsheets split at semicolons and tabs, which would start a new cell mid-name.
    if (!is_formula && text.find_first_of("\",;\t\r\n") == std::string_view::npos)
        return std::string(text);
    std::string field = is_formula ? "\"'" : "\"";
    for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
    return field + '"';
}

} // namespace rostrum
