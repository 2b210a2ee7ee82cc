#include "formats/abc/music.hpp"

#include "formats/abc/lines.hpp"
#include "formats/limits.hpp"
#include "formats/notation/chord_symbols.hpp"

#include <cmath>

namespace rostrum::formats::abc {
namespace {

/// Moves past blanks if `wanted` holds for what follows them. Models that write tokens put blanks
/// between the parts of a note.
template <class Predicate> bool skip_blanks_before(Scanner& in, Predicate wanted) {
    if (!is_blank(in.peek())) return wanted(in.peek());
    std::size_t blanks = 0;
    while (is_blank(in.peek(blanks))) ++blanks;
    const bool found = wanted(in.peek(blanks));
    if (found) in.take(blanks);
    return found;
}

constexpr auto starts_length = [](char c) { return is_digit(c) || c == '/'; };

/// Reads "3", "/", "//" or "3/2" as a factor, if one comes next.
std::optional<double> read_length(Scanner& in) {
    if (!skip_blanks_before(in, starts_length)) return std::nullopt;
    double length = std::max(in.number().value_or(1), 1);
    while (skip_blanks_before(in, [](char c) { return c == '/'; })) {
        in.take();
        const int divisor = skip_blanks_before(in, is_digit) ? in.number().value_or(2) : 2;
        if (divisor == 0) throw FormatError("a note length is divided by zero");
        length /= divisor;
    }
    return length;
}

struct Length {
    double factor = 1;
    bool is_tied = false;
};

/// The length after a note or chord. Some writers put the tie before it, as in "[CEG]-3".
Length read_length_and_tie(Scanner& in) {
    if (const auto length = read_length(in)) return {.factor = *length};
    if (!in.eat('-')) return {};
    return {.factor = read_length(in).value_or(1), .is_tied = true};
}

bool starts_note(char c) {
    return is_note_letter(c) || c == '^' || c == '_' || c == '=';
}

/// Reads the pitch that comes next. Empty for a stray accidental.
std::optional<Spelling> read_spelling(Scanner& in) {
    Spelling note;
    if (!is_note_letter(in.peek())) {
        note.accidental = read_accidental(in);
        // A microtone, as in "^/c", is read as its semitone. A slur may open after the accidental.
        in.take_while([](char c) { return starts_length(c) || c == '(' || is_blank(c); });
        if (!is_note_letter(in.peek())) return std::nullopt;
    }
    note.octave = is_upper(in.peek()) ? 0 : 1;
    note.step = notation::step_of_letter(in.take());
    while (skip_blanks_before(in, [](char c) { return c == '\'' || c == ',' || c == '\xE2'; })) {
        if (in.eat(',')) {
            --note.octave;
        } else if (in.eat('\'') || in.eat("’")) { // Word processors curl the apostrophe.
            ++note.octave;
        } else {
            break;
        }
    }
    return note;
}

/// Adds the note that comes next, and gives its length in units.
std::optional<double> read_note(Scanner& in, Voice& voice) {
    const auto note = read_spelling(in);
    if (!note) {
        voice.report(Fault::garbled);
        return std::nullopt;
    }
    const Length length = read_length_and_tie(in);
    voice.add_note(*note, length.factor);
    if (length.is_tied) voice.tie();
    return length.factor;
}

void read_grace_notes(Scanner& in, Voice& voice) {
    Scanner graces(in.take_while([](char c) { return c != '}' && c != '|'; }));
    if (!in.eat('}')) voice.report(Fault::unclosed);
    while (!graces.done()) {
        if (graces.peek() == '"') {
            take_quoted(graces);
        } else if (graces.peek() == '!') {
            graces.take();
            graces.take_through('!');
        } else if (!starts_note(graces.peek())) {
            graces.take();
        } else if (const auto note = read_spelling(graces)) {
            voice.add_grace_note(*note);
        }
    }
}

std::optional<std::uint8_t> velocity_of_dynamic(std::string_view name) {
    static constexpr std::array<std::pair<std::string_view, std::uint8_t>, 10> dynamics{
        {{"pppp", 15},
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

void decorate(std::string_view name, Voice& voice) {
    if (const auto velocity = velocity_of_dynamic(name)) {
        voice.set_velocity(*velocity);
    } else if (name == "ped" || name == "ped-up") {
        voice.add_pedal(name == "ped");
    } else if (name == "segno" || name == "coda") {
        voice.add_mark(name == "segno" ? notation::Mark::segno : notation::Mark::coda);
    } else if (const auto mark = notation::mark_of_words(name)) {
        voice.add_mark(*mark);
    }
}

void read_decoration(Scanner& in, Voice& voice) {
    if (const auto name = decoration_at(in.rest())) {
        in.take(name->size() + 2);
        decorate(*name, voice);
    } else if (in.take() == '+') {
        voice.report(Fault::garbled);
    }
}

/// Takes a character that is no note, rest or barline.
void read_shorthand(char c, Voice& voice) {
    // These are slurs, ornaments, bowings, line breaks and spacing. J, K, k and R are older ABC.
    constexpr std::string_view silent = "().~$\\`*HLMPTuvJKkR";
    if (const auto defined = voice.tune().symbols.find(c); defined != voice.tune().symbols.end()) {
        decorate(defined->second, voice);
    } else if (c == 'S' || c == 'O') {
        decorate(c == 'S' ? "segno" : "coda", voice);
    } else if (!is_blank(c) && static_cast<unsigned char>(c) < 128 &&
               silent.find(c) == std::string_view::npos) {
        voice.report(Fault::garbled);
    }
}

/// Older ABC wrote chords as "+CEG+", and later decorations as "+trill+".
bool at_old_chord(const Scanner& in) {
    const std::string_view inner = decoration_at(in.rest()).value_or("");
    return std::ranges::count_if(inner, is_note_letter) > 1 && !velocity_of_dynamic(inner) &&
           inner.find_first_not_of("ABCDEFGabcdefg^_=,'/0123456789") == std::string_view::npos;
}

void read_quoted(Scanner& in, Voice& voice) {
    const auto [text, is_closed] = take_quoted(in);
    if (!is_closed) voice.report(Fault::unclosed);
    if (const auto chord = notation::parse_chord_symbol(text)) {
        voice.add_chord_symbol(*chord);
    } else if (const auto mark = notation::mark_of_words(text)) {
        voice.add_mark(*mark);
    }
}

/// A chord lasts as long as its first note.
void read_chord(Scanner& in, Voice& voice, char closer) {
    std::optional<double> units;
    while (!in.eat(closer)) {
        if (in.done() || in.peek() == '|') {
            voice.report(Fault::unclosed);
            break;
        }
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
            read_grace_notes(in, voice);
        } else if (c == 'z' || c == 'x') {
            units = units.value_or(read_length(in).value_or(1));
        } else {
            read_shorthand(c, voice);
        }
    }
    if (!units) return;
    const Length length = read_length_and_tie(in);
    voice.advance(*units, length.factor);
    if (length.is_tied) voice.tie();
}

/// "(p:q:r" puts the next r notes, p of them, in the time of q.
void read_tuplet(Scanner& in, Voice& voice) {
    if (!skip_blanks_before(in, is_digit)) return; // It is a slur.
    const int notes = in.number().value_or(0);
    const int beats = voice.style().signature().beats;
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
    } else {
        voice.report(Fault::garbled);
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
    voice.start_ending(notation::parse_passes(in.take(length)));
}

/// An ending's number set off from its barline, as in "| 1" and ":| 2". Other stray digits are not.
bool at_loose_ending(const Scanner& in, const Voice& voice) {
    if (!is_digit(in.peek()) || is_digit(in.peek(1))) return false;
    return in.peek() == '1' ? voice.at_barline() : voice.after_repeat();
}

void read_barline(Scanner& in, Voice& voice) {
    using notation::BarlineStyle;
    Barline barline;
    const int colons = in.count(':');
    in.skip_blanks();
    if (colons == 1 && voice.at_barline() && in.peek() != '|' && in.peek() != ']') {
        barline.starts_repeat = true; // The colon of "| :" is set off from its barline.
    } else if (!in.eat("[|]")) {
        const int strokes = (in.eat("[|") ? 2 : 0) + in.count('|');
        if (strokes > 1) barline.style = BarlineStyle::doubled;
        if (in.eat(']')) barline.style = BarlineStyle::final;
        const bool has_line = strokes > 0 || barline.style == BarlineStyle::final;
        if (!has_line && colons < 2) return voice.report(Fault::garbled);
        barline.starts_repeat = !has_line || in.count(':') > 0;
        barline.times = has_line ? (colons > 0 ? colons + 1 : 0) : 2;
    } else if (colons > 0) {
        barline.times = colons + 1;
    }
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
    switch (const char c = in.take()) {
    case '%': in.take(in.rest().size()); break;
    case '{': read_grace_notes(in, voice); break;
    case '(': read_tuplet(in, voice); break;
    case '-': voice.tie(); break;
    case '&': voice.overlay(); break;
    case 'z':
    case 'x': voice.advance(read_length(in).value_or(1)); break;
    case 'y': in.number(); break; // The number is the width of a space.
    case 'Z':
    case 'X':
        voice.rest_for_bars(skip_blanks_before(in, is_digit) ? in.number().value_or(1) : 1);
        break;
    default: read_shorthand(c, voice); break;
    }
}

} // namespace

void read_music(Scanner& line, Voice& voice) {
    while (!line.done()) {
        const char c = line.peek();
        if (starts_note(c)) {
            if (const auto units = read_note(line, voice)) voice.advance(*units);
        } else if (is_blank(c)) {
            line.skip_blanks();
        } else if (c == '|' || c == ':' || (c == ']' && voice.may_close_with_bracket())) {
            read_barline(line, voice);
        } else if (at_loose_ending(line, voice)) {
            read_ending(line, voice);
        } else if (at_inline_field(line)) {
            return;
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

void define_symbol(std::string_view value, TuneState& tune) {
    Scanner in(value);
    const char symbol = in.take();
    if (!is_letter(symbol) && symbol != '~') return;
    in.take_through('=');
    in.skip_blanks();
    tune.defined_letters.set(static_cast<std::size_t>(symbol));
    tune.symbols[symbol] = in.take_through(in.take());
}

void map_drum(Scanner& in, Style& style) {
    in.skip_blanks();
    const auto note = read_spelling(in);
    in.take_while([](char c) { return !is_digit(c); });
    if (const auto drum = in.number(); note && drum && *drum < 128) {
        style.drums[{note->place(), note->accidental.value_or(0)}] =
            static_cast<std::uint8_t>(*drum);
    }
}

} // namespace rostrum::formats::abc
