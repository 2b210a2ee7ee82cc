// Single MusicXML elements as the values they stand for.
#pragma once

#include "formats/notation/written_score.hpp"

#include <optional>
#include <pugixml.hpp>
#include <string_view>

namespace rostrum::formats::musicxml {

inline bool has_attribute(pugi::xml_node node, const char* name, std::string_view value) {
    return node.attribute(name).value() == value;
}

/// Empty for empty text. Throws FormatError for any other that is not a number.
std::optional<double> to_number(std::string_view text);

/// Rounded, and capped where arithmetic on it is safe.
int to_integer(std::string_view text, int fallback = 0);

/// MusicXML states loudness in percent of a forte, which is velocity 90.
std::uint8_t to_velocity(pugi::xml_attribute dynamics, std::uint8_t fallback);

/// The MIDI number of a note letter in an octave, which may be out of range.
int to_pitch(std::string_view step, std::string_view alter, int octave);

/// `<time>`. Empty for free or impossible metres.
std::optional<notation::Signature> read_time(pugi::xml_node time);

/// `<metronome>`. Empty where it gives no number.
std::optional<notation::TempoSign> read_metronome(pugi::xml_node metronome);

} // namespace rostrum::formats::musicxml
