#include "formats/musicxml/harmony.hpp"

#include "formats/musicxml/values.hpp"
#include "formats/notation/chord_symbols.hpp"

#include <array>

namespace rostrum::formats::musicxml {
namespace {

using Intervals = decltype(notation::ChordSign::intervals);

int read_pitch_class(pugi::xml_node note, const char* step, const char* alter) {
    return notation::pitch_class(to_pitch(note.child_value(step), note.child_value(alter), 0));
}

std::string_view suffix_of_kind(std::string_view kind) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 28> suffixes{{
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
        {"Italian", "7no5"},
        {"French", "7b5"},
        {"German", "7"},
        {"Tristan", "m7b5"},
    }};
    for (const auto& [name, suffix] : suffixes) {
        if (kind == name) return suffix;
    }
    return "";
}

/// The interval that a chord has for a degree, or else that of a dominant chord.
std::size_t interval_of_degree(const Intervals& chord, int degree, std::size_t in_dominant) {
    if (chord[in_dominant]) return in_dominant;
    if (degree == 3 || degree == 5 || degree == 7) {
        if (chord[in_dominant - 1]) return in_dominant - 1;
        if (degree != 3 && chord[in_dominant + 1]) return in_dominant + 1;
    }
    return in_dominant;
}

/// An added degree is counted from a dominant chord, an altered one from the chord at hand.
void apply_degree(pugi::xml_node element, Intervals& chord) {
    constexpr std::array<std::size_t, 13> dominant{0, 2, 4, 5, 7, 9, 10, 12, 14, 16, 17, 19, 21};
    const int degree = to_integer(element.child_value("degree-value"));
    if (degree < 1 || degree > 13) return;
    std::size_t interval = dominant.at(static_cast<std::size_t>(degree - 1));
    const std::string_view type = element.child_value("degree-type");
    if (type != "add") {
        interval = interval_of_degree(chord, degree, interval);
        chord.reset(interval);
    }
    const int altered =
        static_cast<int>(interval) + to_integer(element.child_value("degree-alter"));
    if (type != "subtract" && altered >= 0 && altered < static_cast<int>(chord.size())) {
        chord.set(static_cast<std::size_t>(altered));
    }
}

/// The interval that is in the bass of a chord's nth inversion.
int interval_of_inversion(const Intervals& chord, int inversion) {
    for (std::size_t interval = 0; interval < chord.size(); ++interval) {
        if (chord[interval] && inversion-- == 0) return static_cast<int>(interval);
    }
    return 0;
}

} // namespace

std::optional<notation::ChordSign> read_harmony(pugi::xml_node harmony) {
    const pugi::xml_node root = harmony.child("root");
    const std::string_view kind = harmony.child_value("kind");
    if (kind == "none") return notation::ChordSign{};
    auto chord = notation::parse_chord_symbol(std::string("C").append(suffix_of_kind(kind)));
    if (root.empty() || !chord) return std::nullopt;
    if (kind == "pedal" || (kind == "other" && !harmony.child("degree").empty()))
        chord->intervals = 1;
    if (const pugi::xml_node inversion = harmony.child("inversion")) {
        chord->bass = interval_of_inversion(chord->intervals, to_integer(inversion.child_value()));
    }
    for (const pugi::xml_node degree : harmony.children("degree"))
        apply_degree(degree, chord->intervals);
    chord = chord->transposed(read_pitch_class(root, "root-step", "root-alter"));
    if (const pugi::xml_node bass = harmony.child("bass")) {
        chord->bass = read_pitch_class(bass, "bass-step", "bass-alter");
    }
    return chord;
}

} // namespace rostrum::formats::musicxml
