#include "formats/musicxml/values.hpp"

#include "formats/limits.hpp"
#include "formats/notation/chord_symbols.hpp"
#include "formats/scanner.hpp"
#include "formats/text.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace rostrum::formats::musicxml {
namespace {

int pitch_class(std::string_view step, std::string_view alter) {
    return ((to_pitch(step, alter, 0) % 12) + 12) % 12;
}

std::string_view suffix_of_kind(std::string_view kind) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 24> suffixes{{
        {"minor", "m"},
        {"augmented", "+"},
        {"diminished", "dim"},
        {"dominant", "7"},
        {"major-seventh", "maj7"},
        {"minor-seventh", "m7"},
        {"diminished-seventh", "dim7"},
        {"augmented-seventh", "+7"},
        {"half-diminished", "m7b5"},
        {"major-minor", "mM7"},
        {"major-sixth", "6"},
        {"minor-sixth", "m6"},
        {"dominant-ninth", "9"},
        {"major-ninth", "maj9"},
        {"minor-ninth", "m9"},
        {"dominant-11th", "11"},
        {"major-11th", "maj11"},
        {"minor-11th", "m11"},
        {"dominant-13th", "13"},
        {"major-13th", "maj13"},
        {"minor-13th", "m13"},
        {"suspended-second", "sus2"},
        {"suspended-fourth", "sus4"},
        {"power", "5"},
    }};
    for (const auto& [name, suffix] : suffixes) {
        if (kind == name) return suffix;
    }
    return "";
}

} // namespace

std::optional<double> to_number(std::string_view text) {
    text = trimmed(text);
    if (text.empty()) return std::nullopt;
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
    return static_cast<int>(std::lround(std::clamp(to_number(text).value_or(fallback), -1e7, 1e7)));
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
    constexpr std::array<std::string_view, 5> units{"16th", "eighth", "quarter", "half", "whole"};
    const auto* const unit = std::ranges::find(units, metronome.child_value("beat-unit"));
    Scanner text(metronome.child_value("per-minute"));
    text.take_while([](char c) { return !is_digit(c); }); // As in "c. 60".
    const int rate = text.number().value_or(0);
    if (unit == units.end() || rate == 0) return std::nullopt;
    const double dot = metronome.child("beat-unit-dot").empty() ? 1 : 1.5;
    return notation::TempoSign{
        .quarters_per_minute = std::ldexp(rate * dot, static_cast<int>(unit - units.begin()) - 2)};
}

std::optional<notation::ChordSign> read_harmony(pugi::xml_node harmony) {
    const pugi::xml_node root = harmony.child("root");
    const std::string_view kind = harmony.child_value("kind");
    if (kind == "none") return notation::ChordSign{};
    auto chord = notation::parse_chord_symbol(std::string("C").append(suffix_of_kind(kind)));
    if (root.empty() || !chord) return std::nullopt;
    chord->root = chord->bass =
        pitch_class(root.child_value("root-step"), root.child_value("root-alter"));
    if (const pugi::xml_node bass = harmony.child("bass")) {
        chord->bass = pitch_class(bass.child_value("bass-step"), bass.child_value("bass-alter"));
    }
    return chord;
}

} // namespace rostrum::formats::musicxml
