#include "formats/abc/lines.hpp"

#include "formats/abc/prose.hpp"

namespace rostrum::formats::abc {
namespace {

bool is_one_of(char c, std::string_view set) {
    return set.find(c) != std::string_view::npos;
}

/// A "%" starts a comment unless it is escaped.
std::string_view without_comment(std::string_view line) {
    std::size_t percent = line.find('%');
    while (percent != std::string_view::npos && percent > 0 && line[percent - 1] == '\\') {
        percent = line.find('%', percent + 1);
    }
    return line.substr(0, percent);
}

/// The letter of the field that `text` starts with, or zero.
char field_name(std::string_view text) {
    const Scanner in(text);
    if (in.peek(1) != ':' || (!is_letter(in.peek()) && in.peek() != '+')) return 0;
    const bool is_note = is_note_letter(in.peek()) || in.peek() == 'z' || in.peek() == 'x';
    return is_note && (in.peek(2) == '|' || in.peek(2) == ':') ? '\0' : in.peek();
}

/// Where a blank is followed by a field with one of these names, or npos.
std::size_t find_field(std::string_view text, std::string_view names) {
    std::size_t colon = text.find(':', 2);
    for (; colon != std::string_view::npos; colon = text.find(':', colon + 1)) {
        if (is_blank(text[colon - 2]) && is_one_of(text[colon - 1], names) &&
            !text.substr(colon).starts_with(":|")) {
            return colon - 2;
        }
    }
    return colon;
}

/// The length of a field such as "K:D minor clef=bass" that music or another field may follow.
std::size_t short_field_length(std::string_view text) {
    Scanner in(text.substr(2));
    const auto take_setting = [&in, name = text.front()] {
        in.take_while([name](char c) {
            return !is_blank(c) && c != '"' && (name == 'M' || !is_one_of(c, "|[="));
        });
        if (in.eat('=') && in.peek() != '"') in.take_while([](char c) { return !is_blank(c); });
        if (in.peek() == '"' && (name == 'Q' || *(in.rest().data() - 1) == '=')) take_quoted(in);
    };
    in.skip_blanks();
    for (take_setting();; take_setting()) {
        const std::size_t length = text.size() - in.rest().size();
        in.skip_blanks();
        const bool is_setting =
            text.front() == 'Q'
                ? is_digit(in.peek()) || in.peek() == '='
                : std::ranges::any_of(Scanner(in).take_while(is_letter), is_prose_letter);
        if (!is_setting || in.peek(1) == ':') return length;
    }
}

bool runs_on(std::string_view line) {
    const char name = field_name(line);
    if (name != 0 && !is_one_of(name, "XTCRMLQKV")) return false;
    if (find_field(line, "KMLV") != std::string_view::npos) {
        return is_one_of(name, "XML") || line.find('|') != std::string_view::npos;
    }
    return (name == 'K' || name == 'V') &&
           line.find('|', short_field_length(line)) != std::string_view::npos;
}

std::size_t first_piece_length(std::string_view text) {
    const char name = field_name(text);
    if (is_one_of(name, "XMLQKVP")) return short_field_length(text);
    return std::min(find_field(text, name == 0 ? "XTMLQKVPw" : "XTCRSOZNMLQKVP"), text.size());
}

/// Takes off the tokens with which models begin and end a text, such as "<s>" and "<|endoftext|>".
std::string_view without_end_tokens(std::string_view line) {
    if (line.starts_with("<s>")) line = trimmed(line.substr(3));
    if (line.ends_with("</s>") || line.ends_with("|>"))
        line = trimmed(line.substr(0, line.rfind('<')));
    return line;
}

/// Takes off the marks of a Markdown quotation, and a code fence that a field follows.
std::string_view without_markdown(std::string_view line) {
    if (line == ">" || line.starts_with("> ")) line = trimmed(line.substr(1));
    Scanner in(line);
    if (in.count('`') == 0) return line;
    in.eat("abc");
    in.skip_blanks();
    return field_name(in.rest()) != 0 ? in.rest() : line;
}

/// Takes off the name of a part, as in "A: CDEF|". No field with such a letter holds music.
std::string_view without_part_name(std::string_view line) {
    const bool is_music = is_one_of(field_name(line), "ABCD") &&
                          line.find('|') != std::string_view::npos && !has_prose(line);
    return is_music ? trimmed(line.substr(2)) : line;
}

} // namespace

std::optional<std::string_view> Lines::next() {
    opened_run_on_ = false;
    if (run_on_.empty()) {
        if (rest_.empty()) return std::nullopt;
        Scanner in(rest_);
        in.eat("\xEF\xBB\xBF"); // It may stand on any line, as files are joined end to end.
        const std::string_view whole =
            in.take_while([](char c) { return c > '\r' || (c != '\n' && c != '\r'); });
        in.eat('\r');
        in.eat('\n');
        rest_ = in.rest();
        Scanner comment(whole);
        number_ = comment.eat(line_number_comment) ? std::max(comment.number().value_or(1), 1) - 1
                                                   : number_ + 1;
        const std::string_view line =
            without_part_name(without_markdown(without_end_tokens(trimmed(whole))));
        // What a model thinks aloud before it answers may hold drafts.
        is_thinking_ = is_thinking_ || line.starts_with("<think>");
        if (is_thinking_) {
            is_thinking_ = whole.find("</think>") == std::string_view::npos;
            return whole.substr(0, 0);
        }
        if (!runs_on(without_comment(line))) return line;
        run_on_ = trimmed(without_comment(line));
        opened_run_on_ = true;
    }
    const std::string_view piece = run_on_.substr(0, first_piece_length(run_on_));
    run_on_ = trimmed(run_on_.substr(piece.size()));
    return trimmed(piece);
}

std::optional<Field> as_field(std::string_view line) {
    if (line.starts_with("%%")) return Field{.name = 'I', .value = line.substr(2)};
    if (field_name(line) == 0) return std::nullopt;
    return Field{.name = line.front(), .value = trimmed(without_comment(line).substr(2))};
}

} // namespace rostrum::formats::abc
