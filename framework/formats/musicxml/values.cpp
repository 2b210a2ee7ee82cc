#include "formats/musicxml/values.hpp"

#include "formats/limits.hpp"
#include "formats/scanner.hpp"
#include "formats/text.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace rostrum::formats::musicxml {

std::optional<double> to_number(std::string_view text) {
    text = trimmed(text);
    if (text.empty()) return std::nullopt;
    // Nearly all are small whole numbers, which need no floating-point parser.
    constexpr std::size_t short_number = 6;
    if (Scanner in(text); text.size() <= short_number && is_digit(in.peek())) {
        if (const auto whole = in.number(); in.done()) return whole;
    }
    const char* const end = text.data() + text.size();
    double value = 0;
    const auto [stop, error] =
        std::from_chars(&text[text.starts_with('+') && text.size() > 1 ? 1 : 0], end, value);
    if (error != std::errc{} || stop != end || !std::isfinite(value)) {
        throw FormatError(excerpt(text) + " is not a number");
    }
    return value;
}

int to_integer(std::string_view text, int fallback) {
    if (text.empty()) return fallback;
    if (text.size() == 1 && is_digit(text.front())) return text.front() - '0';
    return static_cast<int>(std::lround(std::clamp(to_number(text).value_or(fallback), -1e7, 1e7)));
}

std::uint8_t to_velocity(pugi::xml_attribute dynamics, std::uint8_t fallback) {
    const auto percent = to_number(dynamics.value());
    return percent ? static_cast<std::uint8_t>(std::clamp((*percent * 0.9) + 0.5, 1.0, 127.0))
                   : fallback;
}

int to_pitch(std::string_view step, std::string_view alter, int octave) {
    if (step.size() != 1 || !is_note_letter(step.front())) {
        throw FormatError(excerpt(step) + " is not a note letter");
    }
    return (12 * (octave + 1)) +
           notation::semitones_of_step(notation::step_of_letter(step.front())) + to_integer(alter);
}

std::optional<notation::Signature> read_time(pugi::xml_node time) {
    // Several pairs add up, as in 2/4 + 3/8.
    double wholes = 0;
    int beat_unit = 0;
    for (const pugi::xml_node beats : time.children("beats")) {
        const int unit = Scanner(beats.next_sibling().child_value()).number().value_or(0);
        beat_unit = std::max(beat_unit, unit);
        for (Scanner sum(beats.child_value()); !sum.done() && unit > 0; sum.take()) {
            wholes += sum.number().value_or(0) / static_cast<double>(unit);
        }
    }
    const auto beats = static_cast<int>(std::lround(std::min(wholes * beat_unit, 256.0)));
    if (!is_possible_metre(beats, beat_unit)) return std::nullopt;
    return notation::Signature{.beats = beats, .beat_unit = beat_unit};
}

std::optional<notation::TempoSign> read_metronome(pugi::xml_node metronome) {
    constexpr std::array<std::string_view, 9> units{"64th", "32nd",  "16th",  "eighth", "quarter",
                                                    "half", "whole", "breve", "long"};
    double quarters = 0;
    double last_added = 0;
    // A beat may be several notes tied together, each with its dots.
    const auto add = [&](pugi::xml_node element) {
        const std::string_view name = element.name();
        const auto* const unit = std::ranges::find(units, element.child_value());
        if (name == "beat-unit" && unit != units.end()) {
            quarters += last_added = std::ldexp(1, static_cast<int>(unit - units.begin()) - 4);
        } else if (name == "beat-unit-dot") {
            quarters += last_added /= 2;
        }
    };
    for (const pugi::xml_node element : metronome.children()) {
        add(element);
        for (const pugi::xml_node tied : element.children()) add(tied);
    }
    Scanner text(metronome.child_value("per-minute"));
    text.take_while([](char c) { return !is_digit(c); }); // It may be "c. 60".
    const double tempo = quarters * text.decimal().value_or(0);
    if (tempo == 0) return std::nullopt;
    return notation::TempoSign{.quarters_per_minute = tempo};
}

} // namespace rostrum::formats::musicxml
