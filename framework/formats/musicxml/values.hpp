// Single MusicXML elements as the values they stand for.
#pragma once

#include "formats/notation/sheet.hpp"

#include <optional>
#include <pugixml.hpp>
#include <string_view>

namespace rostrum::formats::musicxml {

/// Empty for empty text. Throws FormatError for any other that is not a number.
std::optional<double> to_number(std::string_view text);

/// Rounded, and capped where arithmetic on it is safe.
int to_integer(std::string_view text, int fallback = 0);

/// The MIDI number of a note letter in an octave, which may be out of range.
int to_pitch(std::string_view step, std::string_view alter, int octave);

/// `<time>`. Empty for free or impossible metres.
std::optional<notation::Signature> read_time(pugi::xml_node time);

/// `<metronome>`. Empty where it gives no number.
std::optional<notation::TempoSign> read_metronome(pugi::xml_node metronome);

/// `<harmony>`. Empty for an analysis with no root.
std::optional<notation::ChordSign> read_harmony(pugi::xml_node harmony);

} // namespace rostrum::formats::musicxml
