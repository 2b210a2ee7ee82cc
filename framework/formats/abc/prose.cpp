#include "formats/abc/prose.hpp"

#include "formats/scanner.hpp"

#include <array>
#include <cstdint>

namespace rostrum::formats::abc {
namespace {

constexpr std::size_t npos = std::string_view::npos;

/// The characters at which the search for a word must look closer.
constexpr auto needs_a_look = [] {
    std::array<bool, 256> table{};
    for (std::size_t byte = 0; byte < table.size(); ++byte) {
        const auto c = static_cast<char>(byte);
        table.at(byte) =
            byte > 127 || is_prose_letter(c) || std::string_view("\"!+[%").find(c) != npos;
    }
    return table;
}();

/// A word has no capital after a small letter, as notes often have. Notes with one odd letter
/// before them, as in "VCECE" or "sc", are no word.
bool is_word(std::string_view letters) {
    const auto rises = [](char a, char b) { return !is_upper(a) && is_upper(b); };
    if (letters.size() < 2 || std::ranges::adjacent_find(letters, rises) != letters.end())
        return false;
    if (letters.size() == 2) return std::ranges::none_of(letters, is_note_letter);
    return std::ranges::any_of(letters.substr(is_upper(letters.front()) ? 1 : 0), is_prose_letter);
}

/// Moves past what word processors put into music. False at any other text that is not ASCII.
bool skip_typography(Scanner& in) {
    if (in.rest().starts_with("“")) {
        take_quoted(in);
        return true;
    }
    return in.eat("’") || in.eat("\xA0");
}

} // namespace

Quoted take_quoted(Scanner& in) {
    const bool is_curled = !in.eat('"') && in.eat("“");
    const std::string_view rest = in.rest();
    std::size_t length = 0;
    while (length < rest.size() && rest[length] != '"' &&
           !(is_curled && rest.substr(length).starts_with("”"))) {
        length += rest[length] == '\\' ? 2 : 1;
    }
    const std::string_view text = in.take(length);
    return {.text = text, .is_closed = in.eat('"') || in.eat("”")};
}

std::optional<std::string_view> decoration_at(std::string_view text) {
    const std::array stops{text.front(), '|', '[', ']', '"'};
    const std::size_t end = text.find_first_of(stops.data(), 1, stops.size());
    if (end == npos || text[end] != text.front()) return std::nullopt;
    const std::string_view name = text.substr(1, end - 1);
    const bool is_music =
        std::ranges::any_of(name, is_blank) && std::ranges::none_of(name, is_prose_letter);
    return is_music ? std::nullopt : std::optional(name);
}

std::size_t find_word(std::string_view line, const DefinedLetters& defined) {
    const auto is_undefined = [&](char c) {
        return is_prose_letter(c) && !defined[static_cast<std::size_t>(c)];
    };
    for (Scanner in(line);;) {
        const std::string_view plain =
            in.take_while([](char c) { return !needs_a_look.at(static_cast<std::uint8_t>(c)); });
        const std::size_t here = line.size() - in.rest().size();
        const char c = in.peek();
        if (in.done() || c == '%') return npos;
        if (c == '"') {
            take_quoted(in);
        } else if (c == '!' || c == '+') {
            const auto name = decoration_at(in.rest());
            in.take(name ? name->size() + 2 : 1);
        } else if (c == '[') {
            in.peek(2) == ':' ? in.take_through(']') : in.take(1);
        } else if (is_letter(c)) {
            const auto before = static_cast<std::size_t>(
                std::find_if_not(plain.rbegin(), plain.rend(), is_letter) - plain.rbegin());
            const auto letters =
                line.substr(here - before, before + in.take_while(is_letter).size());
            if (std::ranges::any_of(letters, is_undefined) && is_word(letters))
                return here - before;
        } else if (!skip_typography(in)) {
            return here;
        }
    }
}

std::string_view music_before_word(std::string_view text) {
    const std::size_t barline = text.rfind('|');
    Scanner in(text.substr(barline + 1));
    const bool is_final = barline != npos && in.eat(']');
    in.count(':');
    const std::string_view tail = in.rest();
    const auto has_length = [](char a, char b) {
        return is_note_letter(a) && (is_digit(b) || b == '/');
    };
    const bool is_notes =
        std::ranges::adjacent_find(tail, has_length) != tail.end() ||
        std::ranges::count_if(tail, [](char c) { return c >= 'A' && c <= 'G'; }) > 2;
    return is_notes && !is_final ? text : text.substr(0, text.size() - tail.size());
}

std::string_view without_closing_remark(std::string_view line) {
    const std::size_t barline = line.rfind('|');
    if (barline == npos || !line.substr(barline).starts_with("|] ")) return line;
    const std::string_view tail = line.substr(barline + 2);
    const bool is_remark = tail.find_first_of("\"[\\0123456789") == npos &&
                           !trimmed(tail).starts_with('!') &&
                           std::ranges::count_if(tail, is_letter) > 3;
    return is_remark ? line.substr(0, barline + 2) : line;
}

} // namespace rostrum::formats::abc
