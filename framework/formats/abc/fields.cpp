#include "formats/abc/fields.hpp"

#include "formats/abc/prose.hpp"
#include "formats/limits.hpp"
#include "formats/scanner.hpp"
#include "formats/text.hpp"

namespace rostrum::formats::abc {
namespace {

[[noreturn]] void reject(std::string_view field, std::string_view value, std::string_view example) {
    throw FormatError(std::string(field) + " " + excerpt(value) + " is not " +
                      std::string(example));
}

/// A note letter's place in the order of sharps, F being 0.
int place_in_fifths(int step) {
    return ((2 * step) + 1) % 7;
}

Key key_with(int sharps, notation::Mode mode) {
    Key key;
    for (int step = 0; step < 7; ++step) {
        key.alterations.at(static_cast<std::size_t>(step)) =
            ((sharps - place_in_fifths(step) + 27) / 7) - 3;
    }
    key.sign = notation::KeySign::of(sharps, mode);
    return key;
}

/// Moves past what follows a tonic's letter in "F#", "B flat", "E-flat", "Fis" or "Es", and gives
/// the sharps that it adds.
int read_tonic_accidental(Scanner& in, char letter) {
    Scanner spelt = in;
    spelt.take_while([](char c) { return is_blank(c) || c == '-'; });
    const bool is_sharp = spelt.eat("sharp") || spelt.eat("Sharp");
    if (is_sharp || spelt.eat("flat") || spelt.eat("Flat")) {
        in = spelt;
        return is_sharp ? 7 : -7;
    }
    if (in.eat('#') || in.eat("♯") || in.eat("is")) return 7;
    const bool is_vowel = letter == 'a' || letter == 'e';
    return in.eat('b') || in.eat("♭") || in.eat("es") || (is_vowel && in.eat('s')) ? -7 : 0;
}

/// Reads a tonic and its mode, and moves on only if there is one.
std::optional<Key> read_tonic(Scanner& text) {
    if (text.eat("HP") || text.eat("Hp")) return key_with(2, {});
    if (text.eat("none") || text.eat("None")) return Key{};
    Scanner in = text;
    char letter = to_lower(in.take());
    if (letter == 'h') letter = 'b'; // It is the German name of B natural.
    if (!is_note_letter(letter)) return std::nullopt;
    const int sharps =
        place_in_fifths(notation::step_of_letter(letter)) - 1 + read_tonic_accidental(in, letter);
    Scanner after_mode = in;
    after_mode.take_while([](char c) { return is_blank(c) || c == '-'; });
    const std::string_view word = after_mode.take_while(is_letter);
    if (const auto mode = notation::find_mode(word); mode && after_mode.peek() != '=') {
        text = after_mode;
        return key_with(sharps + mode->sharps, *mode);
    }
    if (is_letter(in.peek())) return std::nullopt;
    text = in;
    return key_with(sharps, {});
}

struct Property {
    std::string_view name;
    std::string_view value;
};

Property read_property(Scanner& in) {
    Property property{.name = in.take_while([](char c) { return !is_blank(c) && c != '='; }),
                      .value = {}};
    if (in.eat('=')) {
        in.skip_blanks();
        property.value = in.peek() == '"' ? take_quoted(in).text
                                          : in.take_while([](char c) { return !is_blank(c); });
    }
    return property;
}

/// False if the property says nothing of clef or pitch.
bool apply_clef_property(const Property& property, Clef& clef) {
    constexpr std::array<std::string_view, 11> names{"clef",     "treble", "bass",    "alto",
                                                     "baritone", "tenor",  "soprano", "mezzo",
                                                     "perc",     "drum",   "tab"};
    if (property.name == "octave") {
        clef.octaves = Scanner(property.value).signed_number();
    } else if (property.name == "transpose" || property.name == "t") {
        clef.semitones = Scanner(property.value).signed_number();
    } else if (property.name == "map" && property.value.starts_with("perc")) {
        clef.is_percussion = true;
    } else if (std::ranges::any_of(names,
                                   [&](auto name) { return property.name.starts_with(name); })) {
        const std::string_view name = property.value.empty() ? property.name : property.value;
        const int interval =
            Scanner(name.substr(std::min(name.find_first_of("+-"), name.size()))).signed_number();
        clef.clef_octaves = std::abs(interval) == 8 || std::abs(interval) == 15 ? interval / 7 : 0;
        clef.is_percussion = name.starts_with("perc") || name.starts_with("drum") || name == "P";
    } else {
        return false;
    }
    return true;
}

double read_fraction(Scanner& in) {
    const double numerator = in.decimal().value_or(0);
    in.skip_blanks();
    if (!in.eat('/')) return numerator;
    in.skip_blanks();
    const int denominator = in.number().value_or(0);
    return denominator == 0 ? 0 : numerator / denominator;
}

} // namespace

void Clef::inherit(const Clef& header) {
    if (!clef_octaves) clef_octaves = header.clef_octaves;
    if (!octaves) octaves = header.octaves;
    if (!semitones) semitones = header.semitones;
    if (!is_percussion) is_percussion = header.is_percussion;
}

bool read_key(std::string_view value, Key& key, Clef& clef) {
    Scanner in(value);
    const std::optional<Key> named = read_tonic(in);
    key = named.value_or(key);
    for (in.skip_blanks(); !in.done(); in.skip_blanks()) {
        Scanner accidental = in;
        if (const auto alteration = read_accidental(accidental);
            alteration && is_note_letter(accidental.peek())) {
            key.alterations.at(static_cast<std::size_t>(
                notation::step_of_letter(accidental.take()))) = *alteration;
            in = accidental;
            continue;
        }
        const Property property = read_property(in);
        if (property.name == "exp") {
            key.alterations = {};
        } else if (!apply_clef_property(property, clef) && !named && property.value.empty()) {
            return false;
        }
    }
    return true;
}

std::optional<int> read_accidental(Scanner& in) {
    if (in.eat('=')) return 0;
    const char sign = in.peek();
    if (sign != '^' && sign != '_') return std::nullopt;
    return std::min(in.count(sign), 2) * (sign == '^' ? 1 : -1);
}

bool read_voice_properties(std::string_view value, std::string& name, Clef& clef) {
    bool is_converted = false;
    Scanner in(value);
    for (in.skip_blanks(); !in.done(); in.skip_blanks()) {
        const Property property = read_property(in);
        if (property.name == "name" || property.name == "nm") name = property.value;
        const bool is_bare_clef = apply_clef_property(property, clef) && property.value.empty();
        is_converted = is_converted || is_bare_clef || property.name == "nm";
    }
    return is_converted;
}

std::optional<notation::Signature> read_metre(std::string_view value) {
    if (value.starts_with("C|") || value.starts_with("c|")) return {{.beats = 2, .beat_unit = 2}};
    if (std::ranges::none_of(value, is_digit)) {
        if (value.starts_with('C') || value.starts_with('c')) return notation::Signature{};
        return std::nullopt;
    }
    Scanner in(value);
    int beats = 0;
    for (Scanner sum(in.take_through('/')); !sum.done(); sum.take()) {
        beats = std::min(beats + sum.number().value_or(0), 256);
    }
    in.skip_blanks();
    const int beat_unit = in.number().value_or(0);
    if (!is_possible_metre(beats, beat_unit)) {
        reject("M:", value, "a metre such as 6/8 or C|");
    }
    return {{.beats = beats, .beat_unit = beat_unit}};
}

notation::Time read_unit_length(std::string_view value) {
    Scanner in(value);
    const double wholes = read_fraction(in);
    if (wholes <= 0 || wholes > 4) {
        reject("L:", value, "a note length such as 1/8");
    }
    return notation::checked_time(wholes * notation::whole_note);
}

std::optional<notation::TempoSign> read_tempo(std::string_view value, notation::Time unit_length) {
    double beat = 0; // In whole notes.
    double rate = 0;
    for (Scanner in(value); !in.done();) {
        if (in.eat('"')) {
            in.take_through('"');
        } else if (in.eat('=')) {
            in.skip_blanks();
            rate = in.decimal().value_or(0);
            break;
        } else if (in.eat('C') || in.eat('L')) {
            beat =
                static_cast<double>(unit_length) / notation::whole_note * in.number().value_or(1);
        } else if (!is_digit(in.peek())) {
            in.take();
        } else if (const double number = read_fraction(in); number <= 1) {
            beat += number;
        } else {
            rate = number;
        }
    }
    if (rate == 0) return std::nullopt;
    return notation::TempoSign{.quarters_per_minute = beat > 0 ? rate * beat * 4 : rate};
}

std::string read_form(std::string_view value) {
    std::string form;
    std::vector<std::size_t> brackets;
    std::size_t group = 0; // Where the letters that a number would repeat begin.
    for (Scanner in(value); !in.done();) {
        if (const auto times = in.number()) {
            const std::string repeated = form.substr(group);
            limits::sections.check(form.size() +
                                   (repeated.size() * static_cast<std::size_t>(*times)));
            for (int pass = 1; pass < *times && !repeated.empty(); ++pass) {
                form += repeated;
            }
            group = form.size();
        } else if (const char c = in.take(); is_upper(c)) {
            group = form.size();
            form += c;
            limits::sections.check(form.size());
        } else if (c == '(') {
            brackets.push_back(form.size());
        } else if (c == ')' && !brackets.empty()) {
            group = brackets.back();
            brackets.pop_back();
        } else if (c != '.' && !is_blank(c)) {
            return {};
        }
    }
    return form;
}

} // namespace rostrum::formats::abc
