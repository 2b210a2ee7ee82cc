#pragma once

#include <optional>
#include <string_view>

namespace rostrum::formats::abc {

/// A comment that gives the number of the next line, in a tune that was cut out of its file.
inline constexpr std::string_view line_number_comment = "%rostrum-line ";

/// Gives trimmed lines, whichever of CR, LF and CRLF ends them.
class Lines {
public:
    explicit Lines(std::string_view text) : rest_(text) {}

    std::optional<std::string_view> next();
    /// Of the line last given.
    [[nodiscard]] std::size_t number() const { return number_; }
    [[nodiscard]] std::string_view rest() const { return rest_; }

private:
    std::string_view rest_;
    std::size_t number_ = 0;
};

struct Field {
    char name = 0;
    std::string_view value; ///< Trimmed, and without its comment.
};

/// The field that a line such as "M: 6/8" holds. "%%name" is another way to write "I:name".
std::optional<Field> as_field(std::string_view line);

/// Whether a line has words outside quotes and decorations, which music has not.
bool has_prose(std::string_view line);

} // namespace rostrum::formats::abc
