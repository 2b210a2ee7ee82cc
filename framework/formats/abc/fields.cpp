#include "formats/abc/fields.hpp"

#include "formats/limits.hpp"
#include "formats/scanner.hpp"
#include "formats/text.hpp"

#include <bit>

namespace rostrum::formats::abc {
namespace {

[[noreturn]] void reject(std::string_view field, std::string_view value, std::string_view example) {
    throw FormatError(std::string(field) + " " + excerpt(value) + " is not " +
                      std::string(example));
}

struct Mode {
    std::string_view name;
    int sharps = 0; ///< Against the major key of the same tonic.
    bool minor = false;
};

constexpr std::array<Mode, 10> modes{{{"m", -3, true},
                                      {"min", -3, true},
                                      {"aeo", -3, true},
                                      {"maj", 0, false},
                                      {"ion", 0, false},
                                      {"mix", -1, false},
                                      {"dor", -2, true},
                                      {"phr", -4, true},
                                      {"lyd", 1, false},
                                      {"loc", -5, true}}};

std::optional<Mode> find_mode(std::string_view word) {
    for (const Mode& mode : modes) {
        if (std::ranges::equal(word.substr(0, 3), mode.name, {}, to_lower)) return mode;
    }
    return std::nullopt;
}

/// A note letter's place in the order of sharps, F being 0.
int place_in_fifths(int step) {
    return ((2 * step) + 1) % 7;
}

Key key_with(int sharps, bool minor) {
    Key key;
    for (int step = 0; step < 7; ++step) {
        key.alterations.at(static_cast<std::size_t>(step)) =
            ((sharps - place_in_fifths(step) + 27) / 7) - 3;
    }
    // MIDI has no signature of more than seven accidentals; the enharmonic key stands in.
    const int enharmonic = std::abs(sharps) > 7 ? sharps - (sharps > 0 ? 12 : -12) : sharps;
    key.sign = {.sharps = enharmonic, .minor = minor};
    return key;
}

/// Reads a tonic and its mode, and moves on only if there is one.
std::optional<Key> read_tonic(Scanner& text) {
    if (text.eat("HP") || text.eat("Hp")) return key_with(2, false);
    if (text.eat("none") || text.eat("None")) return Key{};
    Scanner in = text;
    if (!is_note_letter(in.peek())) return std::nullopt;
    int sharps = place_in_fifths(notation::step_of_letter(in.take())) - 1;
    if (in.eat('#') || in.eat("♯")) {
        sharps += 7;
    } else if (in.eat('b') || in.eat("♭")) {
        sharps -= 7;
    }
    Scanner after_mode = in;
    after_mode.skip_blanks();
    if (const auto mode = find_mode(after_mode.take_while(is_letter))) {
        text = after_mode;
        return key_with(sharps + mode->sharps, mode->minor);
    }
    if (is_letter(in.peek())) return std::nullopt;
    text = in;
    return key_with(sharps, false);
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
        property.value =
            in.eat('"') ? in.take_through('"') : in.take_while([](char c) { return !is_blank(c); });
    }
    return property;
}

/// False if the property says nothing of clef or pitch.
bool apply_clef_property(const Property& property, Transposition& transposition) {
    constexpr std::array<std::string_view, 8> clefs{"clef",     "treble", "bass",    "alto",
                                                    "baritone", "tenor",  "soprano", "perc"};
    if (property.name == "octave") {
        transposition.octaves = Scanner(property.value).signed_number();
    } else if (property.name == "transpose" || property.name == "t") {
        transposition.semitones = Scanner(property.value).signed_number();
    } else if (std::ranges::any_of(clefs,
                                   [&](auto clef) { return property.name.starts_with(clef); })) {
        const std::string_view clef = property.value.empty() ? property.name : property.value;
        transposition.clef_octaves =
            (clef.ends_with("+8") ? 1 : 0) - (clef.ends_with("-8") ? 1 : 0);
    } else {
        return false;
    }
    return true;
}

double read_fraction(Scanner& in) {
    const double numerator = in.number().value_or(0);
    in.skip_blanks();
    if (!in.eat('/')) return numerator;
    in.skip_blanks();
    const int denominator = in.number().value_or(0);
    return denominator == 0 ? 0 : numerator / denominator;
}

} // namespace

void read_key(std::string_view value, Key& key, Transposition& transposition) {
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
        } else if (!apply_clef_property(property, transposition) && !named &&
                   property.value.empty()) {
            reject("K:", value, "a key such as G, F#m or Ddor");
        }
    }
}

std::optional<int> read_accidental(Scanner& in) {
    if (in.eat('=')) return 0;
    const char sign = in.peek();
    if (sign != '^' && sign != '_') return std::nullopt;
    return std::min(in.count(sign), 2) * (sign == '^' ? 1 : -1);
}

void read_voice_properties(std::string_view value, std::string& name,
                           Transposition& transposition) {
    Scanner in(value);
    for (in.skip_blanks(); !in.done(); in.skip_blanks()) {
        const Property property = read_property(in);
        if (property.name == "name" || property.name == "nm") {
            name = property.value;
        } else {
            apply_clef_property(property, transposition);
        }
    }
}

notation::Signature read_metre(std::string_view value) {
    if (value.starts_with("C|") || value.starts_with("c|")) return {.beats = 2, .beat_unit = 2};
    if (value.find_first_of("0123456789") == std::string_view::npos) return {};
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
    return {.beats = beats, .beat_unit = beat_unit};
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
            rate = in.number().value_or(0);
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
