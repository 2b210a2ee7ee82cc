#include "formats/abc/lines.hpp"

#include "formats/scanner.hpp"

namespace rostrum::formats::abc {

std::optional<std::string_view> Lines::next() {
    if (rest_.empty()) return std::nullopt;
    Scanner in(rest_);
    in.eat("\xEF\xBB\xBF"); // On any line, as files are joined end to end.
    const std::string_view line = in.take_while([](char c) { return c != '\n' && c != '\r'; });
    in.eat('\r');
    in.eat('\n');
    rest_ = in.rest();
    Scanner comment(line);
    number_ = comment.eat(line_number_comment) ? std::max(comment.number().value_or(1), 1) - 1
                                               : number_ + 1;
    return trimmed(line);
}

std::optional<Field> as_field(std::string_view line) {
    if (line.starts_with("%%")) return Field{.name = 'I', .value = line.substr(2)};
    const Scanner in(line);
    const bool note_before_repeat =
        (is_note_letter(in.peek()) || in.peek() == 'z') && (in.peek(2) == '|' || in.peek(2) == ':');
    if (in.peek(1) != ':' || (!is_letter(in.peek()) && in.peek() != '+') || note_before_repeat) {
        return std::nullopt;
    }
    return Field{.name = in.peek(), .value = trimmed(line.substr(0, line.find('%')).substr(2))};
}

bool has_prose(std::string_view line) {
    constexpr std::string_view never_notes = "hijlmnopqrstw";
    int letters = 0;
    for (Scanner in(line); !in.done() && in.peek() != '%';) {
        if (const char c = in.take(); c == '"' || c == '!' || c == '+') {
            in.take_through(c);
        } else if (c == '[' && in.peek(1) == ':') {
            in.take_through(']');
        } else if (never_notes.find(c) != std::string_view::npos) {
            ++letters;
        }
    }
    return letters > 1;
}

} // namespace rostrum::formats::abc
