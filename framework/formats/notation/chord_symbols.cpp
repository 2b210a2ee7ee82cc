#include "formats/notation/chord_symbols.hpp"

#include "formats/scanner.hpp"

#include <algorithm>
#include <array>

namespace rostrum::formats::notation {
namespace {

constexpr std::size_t second = 2, minor_third = 3, major_third = 4, fourth = 5, fifth = 7,
                      sixth = 9, minor_seventh = 10, major_seventh = 11, ninth = 14, eleventh = 17,
                      thirteenth = 21;

bool eat_any(Scanner& in, std::initializer_list<std::string_view> spellings) {
    return std::ranges::any_of(spellings,
                               [&](std::string_view spelling) { return in.eat(spelling); });
}

int read_alteration(Scanner& in) {
    if (eat_any(in, {"#", "♯"})) return 1;
    return eat_any(in, {"b", "♭"}) ? -1 : 0;
}

int read_pitch_class(Scanner& in) {
    const int natural = semitones_of_step(step_of_letter(in.take()));
    return pitch_class(natural + read_alteration(in));
}

/// The interval that a figure names; zero for a figure that chords do not have.
std::size_t interval_of_figure(int figure) {
    constexpr std::array<std::size_t, 14> intervals{
        0, 0, second, 0, fourth, fifth, sixth, minor_seventh, 0, ninth, 0, eleventh, 0, thirteenth};
    return static_cast<std::size_t>(figure) < intervals.size()
               ? intervals.at(static_cast<std::size_t>(figure))
               : 0;
}

/// The chord's tones while its suffix is read from left to right.
class ChordTones {
public:
    /// False if the suffix is not that of a chord.
    bool read(Scanner& in) {
        read_quality(in);
        if (const auto figure = in.number(); figure && !extend_to(*figure)) return false;
        while (!in.done() && (in.peek() != '/' || is_digit(in.peek(1)))) {
            if (!read_modifier(in)) return false;
        }
        return true;
    }

    [[nodiscard]] std::bitset<24> intervals() const {
        return std::bitset<24>(added_).set(0).set(third_).set(fifth_);
    }

private:
    bool read_major_seventh(Scanner& in) {
        const bool found = eat_any(in, {"maj", "Maj", "MAJ", "M", "Δ"});
        if (found) seventh_ = major_seventh;
        return found;
    }

    void read_quality(Scanner& in) {
        if (read_major_seventh(in) || in.rest().starts_with("add")) return;
        if (eat_any(in, {"min", "m", "-"})) {
            third_ = minor_third;
            in.eat('(');
            read_major_seventh(in);
        } else if (eat_any(in, {"dim", "d", "o", "°"})) {
            third_ = minor_third;
            fifth_ = fifth - 1;
            seventh_ = sixth;
        } else if (in.eat("ø")) {
            third_ = minor_third;
            fifth_ = fifth - 1;
            added_.set(minor_seventh);
        } else if (eat_any(in, {"aug", "a", "+"})) {
            fifth_ = fifth + 1;
        }
    }

    bool extend_to(int figure) {
        const std::size_t top = interval_of_figure(figure);
        if (top == fifth) {
            third_ = 0;
        } else if (top >= minor_seventh) {
            added_.set(seventh_);
            added_.set(ninth, top >= ninth);
            added_.set(top == minor_seventh ? seventh_ : top);
        } else if (top == sixth) {
            added_.set(sixth);
        } else {
            third_ = top;
        }
        return top != 0;
    }

    bool read_modifier(Scanner& in) {
        if (eat_any(in, {"(", ")", ","})) return true;
        if (in.eat("sus")) {
            third_ = in.number() == 2 ? second : fourth;
            return true;
        }
        if (eat_any(in, {"no", "omit"})) {
            const int figure = in.number().value_or(0);
            (figure == 3 ? third_ : fifth_) = 0;
            return figure == 3 || figure == 5;
        }
        int alteration = in.eat('+') ? 1 : 0;
        alteration += in.eat('-') ? -1 : read_alteration(in);
        eat_any(in, {"add", "/"});
        const std::size_t plain = interval_of_figure(in.number().value_or(alteration > 0 ? 5 : 0));
        const auto altered =
            static_cast<std::size_t>(static_cast<std::ptrdiff_t>(plain) + alteration);
        if (plain == fifth) {
            fifth_ = altered;
        } else if (plain != 0) {
            added_.reset(plain).set(altered);
        }
        return plain != 0;
    }

    std::size_t third_ = major_third;
    std::size_t fifth_ = fifth;
    std::size_t seventh_ = minor_seventh;
    std::bitset<24> added_;
};

} // namespace

std::optional<ChordSign> parse_chord_symbol(std::string_view text) {
    text = text.substr(0, text.find(';'));
    // An alternative in brackets, as in "G(Em)", is not played.
    if (const auto bracket = text.find('(');
        bracket != std::string_view::npos &&
        text.substr(bracket + 1).find_first_of("ABCDEFG") == 0) {
        text = text.substr(0, bracket);
    }
    text = trimmed(text);
    if (text == "N.C." || text == "NC") return ChordSign{};
    Scanner in(text);
    if (!is_upper(in.peek()) || !is_note_letter(in.peek())) return std::nullopt;
    ChordSign chord;
    chord.root = chord.bass = read_pitch_class(in);
    ChordTones tones;
    if (!tones.read(in)) return std::nullopt;
    chord.intervals = tones.intervals();
    if (in.eat('/') && is_note_letter(in.peek())) {
        chord.bass = read_pitch_class(in);
        chord.bass = (chord.bass + (in.eat('+') ? 1 : 0)) % 12;
    }
    return in.done() ? std::optional(chord) : std::nullopt;
}

} // namespace rostrum::formats::notation
