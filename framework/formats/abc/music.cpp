#include "formats/abc/music.hpp"

#include "formats/limits.hpp"
#include "formats/notation/chord_symbols.hpp"
#include "formats/notation/repeats.hpp"

#include <cmath>

namespace rostrum::formats::abc {
namespace {

/// "3", "/", "//", "3/2" or nothing, as a factor.
double read_length(Scanner& in) {
    double length = std::max(in.number().value_or(1), 1);
    while (in.eat('/')) {
        const int divisor = in.number().value_or(2);
        if (divisor == 0) throw FormatError("a note length is divided by zero");
        length /= divisor;
    }
    return length;
}

bool starts_note(char c) {
    return is_note_letter(c) || c == '^' || c == '_' || c == '=';
}

/// Adds the note that comes next, and gives its length in units. Empty for a stray accidental.
std::optional<double> read_note(Scanner& in, Voice& voice) {
    Spelling note{.accidental = read_accidental(in)};
    if (note.accidental) {
        // A microtone, as in "^/c", is read as its semitone. A slur may open after the accidental.
        in.take_while([](char c) { return is_digit(c) || c == '/' || c == '('; });
    }
    if (!is_note_letter(in.peek())) return std::nullopt;
    note.octave = is_upper(in.peek()) ? 0 : 1;
    note.step = notation::step_of_letter(in.take());
    while (true) {
        if (in.eat('\'') || in.eat("’")) { // Word processors curl the apostrophe.
            ++note.octave;
        } else if (in.eat(',')) {
            --note.octave;
        } else {
            break;
        }
    }
    note.units = read_length(in);
    voice.add_note(note);
    return note.units;
}

std::optional<std::uint8_t> velocity_of_dynamic(std::string_view name) {
    constexpr std::array<std::pair<std::string_view, std::uint8_t>, 10> dynamics{{{"pppp", 15},
                                                                                  {"ppp", 30},
                                                                                  {"pp", 45},
                                                                                  {"p", 60},
                                                                                  {"mp", 75},
                                                                                  {"mf", 90},
                                                                                  {"f", 105},
                                                                                  {"ff", 120},
                                                                                  {"fff", 127},
                                                                                  {"ffff", 127}}};
    for (const auto& [mark, velocity] : dynamics) {
        if (name == mark) return velocity;
    }
    return std::nullopt;
}

/// The text between the sign that comes next and its twin. A lone "!" is an old line break.
std::optional<std::string_view> peek_decoration(const Scanner& in) {
    const std::array stops{in.peek(), ' ', '\t', '|', '[', ']'};
    const std::size_t end = in.rest().find_first_of(stops.data(), 1, stops.size());
    if (end == std::string_view::npos || in.peek(end) != in.peek()) return std::nullopt;
    return in.rest().substr(1, end - 1);
}

void read_decoration(Scanner& in, Voice& voice) {
    const auto name = peek_decoration(in);
    in.take(name ? name->size() + 2 : 1);
    if (const auto velocity = velocity_of_dynamic(name.value_or(""))) voice.set_velocity(*velocity);
}

/// Older ABC wrote chords as "+CEG+", and later decorations as "+trill+".
bool at_old_chord(const Scanner& in) {
    const std::string_view inner = peek_decoration(in).value_or("");
    return std::ranges::count_if(inner, is_note_letter) > 1 && !velocity_of_dynamic(inner) &&
           inner.find_first_not_of("ABCDEFGabcdefg^_=,'/0123456789") == std::string_view::npos;
}

void read_quoted(Scanner& in, Voice& voice) {
    if (!in.eat('"')) in.eat("“");
    std::size_t length = 0;
    while (length < in.rest().size() && in.peek(length) != '"' &&
           !in.rest().substr(length).starts_with("”")) {
        ++length;
    }
    if (const auto chord = notation::parse_chord_symbol(in.take(length))) {
        voice.add_chord_symbol(*chord);
    }
    if (!in.eat('"')) in.eat("”");
}

/// A chord lasts as long as its first note.
void read_chord(Scanner& in, Voice& voice, char closer) {
    std::optional<double> units;
    while (!in.done() && in.peek() != '|' && !in.eat(closer)) {
        if (starts_note(in.peek())) {
            const auto length = read_note(in, voice);
            units = units ? units : length;
        } else if (in.peek() == '!') {
            read_decoration(in, voice);
        } else if (in.peek() == '"') {
            read_quoted(in, voice);
        } else if (const char c = in.take(); c == '-') {
            voice.tie();
        } else if (c == '{') {
            in.take_through('}');
        } else if (c == 'z' || c == 'x') {
            units = units.value_or(read_length(in));
        }
    }
    if (units) voice.advance(*units, read_length(in));
}

/// "(p:q:r" puts the next r notes, p of them, in the time of q.
void read_tuplet(Scanner& in, Voice& voice) {
    const int notes = in.number().value_or(0);
    const int beats = voice.style().signature.beats;
    int in_time_of = beats > 3 && beats % 3 == 0 ? 3 : 2;
    if (notes == 3 || notes == 6) {
        in_time_of = 2;
    } else if (notes == 2 || notes == 4 || notes == 8) {
        in_time_of = 3;
    }
    int count = notes;
    if (in.peek(1) != '|' && in.eat(':')) {
        in_time_of = in.number().value_or(in_time_of);
        count = in.eat(':') ? in.number().value_or(notes) : notes;
    }
    if (notes > 1 && in_time_of > 0) {
        voice.start_tuplet(static_cast<double>(in_time_of) / notes, count);
    }
}

void read_broken_rhythm(Scanner& in, Voice& voice) {
    const char sign = in.peek();
    const double shorter = std::ldexp(1, -std::min(in.count(sign), 3));
    voice.break_rhythm(sign == '>' ? 2 - shorter : shorter);
}

void read_ending(Scanner& in, Voice& voice) {
    std::size_t length = 0;
    while (is_digit(in.peek(length)) ||
           ((in.peek(length) == ',' || in.peek(length) == '-') && is_digit(in.peek(length + 1)))) {
        ++length;
    }
    voice.start_ending(notation::parse_endings(in.take(length)));
}

/// An ending's number set off from its barline, as in "| 1" and ":| 2". Other stray digits are not.
bool at_loose_ending(const Scanner& in, const Voice& voice) {
    if (!is_digit(in.peek()) || is_digit(in.peek(1))) return false;
    return in.peek() == '1' ? voice.at_barline() : voice.after_repeat();
}

void read_barline(Scanner& in, Voice& voice) {
    Barline barline;
    const int colons = in.count(':');
    in.skip_blanks();
    if (!in.eat("[|]")) {
        const bool thick_first = in.eat("[|");
        const int strokes = in.count('|') + (thick_first ? 2 : 0);
        barline.is_double = in.eat(']') || strokes > 1;
        if (strokes == 0 && !barline.is_double) {
            if (colons < 2) return;
            voice.add_barline({.times = 2, .starts_repeat = true});
            return;
        }
        barline.starts_repeat = in.count(':') > 0;
    }
    barline.times = colons > 0 ? colons + 1 : 0;
    voice.add_barline(barline);
    if (is_digit(in.peek())) read_ending(in, voice);
}

void read_bracket(Scanner& in, Voice& voice) {
    if (in.peek(1) == '|') {
        read_barline(in, voice);
    } else if (is_digit(in.peek(1))) {
        in.take();
        read_ending(in, voice);
    } else {
        in.take();
        read_chord(in, voice, ']');
    }
}

void read_symbol(Scanner& in, Voice& voice) {
    switch (in.take()) {
    case '%': in.take(in.rest().size()); break;
    case '{': in.take_while([](char inner) { return inner != '}' && inner != '|'; }); break;
    case '(': read_tuplet(in, voice); break;
    case '-': voice.tie(); break;
    case '&': voice.overlay(); break;
    case 'z':
    case 'x': voice.advance(read_length(in)); break;
    case 'Z':
    case 'X': voice.rest_for_bars(in.number().value_or(1)); break;
    default: // Slurs, bowings, ornaments and spacing.
        break;
    }
}

} // namespace

void read_music(Scanner& line, Voice& voice) {
    while (!line.done() && !at_inline_field(line)) {
        const char c = line.peek();
        if (starts_note(c)) {
            if (const auto units = read_note(line, voice)) voice.advance(*units);
        } else if (c == '|' || c == ':') {
            read_barline(line, voice);
        } else if (at_loose_ending(line, voice)) {
            read_ending(line, voice);
        } else if (c == '[') {
            read_bracket(line, voice);
        } else if (c == '"' || line.rest().starts_with("“")) {
            read_quoted(line, voice);
        } else if (c == '>' || c == '<') {
            read_broken_rhythm(line, voice);
        } else if (c == '+' && at_old_chord(line)) {
            read_chord(line, voice, line.take());
        } else if (c == '!' || c == '+') {
            read_decoration(line, voice);
        } else {
            read_symbol(line, voice);
        }
    }
}

} // namespace rostrum::formats::abc
