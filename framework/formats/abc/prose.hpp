// Tells the words that people and language models put around a tune from its music.
#pragma once

#include "formats/scanner.hpp"

#include <bitset>
#include <optional>
#include <string_view>

namespace rostrum::formats::abc {

/// The letters that a tune's "U:" fields make into decorations.
using DefinedLetters = std::bitset<128>;

/// Whether music never has this letter outside quotes and decorations, unless a "U:" defines it.
constexpr bool is_prose_letter(char c) {
    return (c >= 'h' && c <= 'w' && c != 'k' && c != 'u' && c != 'v') || c == 'I' || c == 'N' ||
           c == 'Q' || (c >= 'U' && c <= 'W') || c == 'Y';
}

struct Quoted {
    std::string_view text;
    bool is_closed = false;
};

/// Moves past the text in straight or curled quotes that comes next.
Quoted take_quoted(Scanner& in);

/// The name of the "!trill!" or "+trill+" that `text` starts with. A lone "!" is an old line break.
std::optional<std::string_view> decoration_at(std::string_view text);

/// Where the first word outside quotes, fields and decorations starts, or npos.
std::size_t find_word(std::string_view line, const DefinedLetters& defined = {});

inline bool has_prose(std::string_view line, const DefinedLetters& defined = {}) {
    return find_word(line, defined) != std::string_view::npos;
}

/// The music in the text before a word. What stands between the last barline and the word is left
/// out unless it is plainly notes, since "A", "bad" and "face" are both.
std::string_view music_before_word(std::string_view text);

/// The line without a remark after its final barline, which may be spelt with note letters alone.
std::string_view without_closing_remark(std::string_view line);

} // namespace rostrum::formats::abc
