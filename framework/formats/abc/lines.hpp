#pragma once

#include "formats/scanner.hpp"

#include <optional>
#include <string_view>

namespace rostrum::formats::abc {

/// A comment that gives the number of the next line, in a tune that was cut out of its file.
inline constexpr std::string_view line_number_comment = "%rostrum-line ";

/// Gives trimmed lines, whichever of CR, LF and CRLF ends them. Fields and music that run on in one
/// line, as in "X:1 M:2/4 K:D DF Ad|", are given one by one.
class Lines {
public:
    explicit Lines(std::string_view text) : rest_(text) {}

    std::optional<std::string_view> next();
    /// The number of the line last given.
    [[nodiscard]] std::size_t number() const { return number_; }
    /// Whether what was last given opened a line that runs on.
    [[nodiscard]] bool opened_run_on() const { return opened_run_on_; }
    /// Whether more of the line last given is to come.
    [[nodiscard]] bool is_within_run_on() const { return !run_on_.empty(); }

private:
    std::string_view rest_;
    std::string_view run_on_; ///< What is left of a line that is given in pieces.
    std::size_t number_ = 0;
    bool opened_run_on_ = false;
    bool is_thinking_ = false;
};

struct Field {
    char name = 0;
    std::string_view value; ///< Trimmed, and without its comment.
};

/// The field that a line such as "M: 6/8" holds. "%%name" is another way to write "I:name".
std::optional<Field> as_field(std::string_view line);

/// Whether an inline field comes next.
inline bool at_inline_field(const Scanner& line) {
    return line.peek() == '[' && is_letter(line.peek(1)) && line.peek(2) == ':';
}

} // namespace rostrum::formats::abc
