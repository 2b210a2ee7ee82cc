#pragma once

#include "formats/abc/voice.hpp"

namespace rostrum::formats::abc {

/// Reads music into `voice` until the line ends or an inline field such as "[K:D]" comes next.
/// Grace notes and ornaments take no written time and are passed over.
void read_music(Scanner& line, Voice& voice);

/// The value of a "U:" field, such as "p = !p!".
void define_symbol(std::string_view value, TuneState& tune);

/// The value of "%%MIDI drummap" or "%%percmap": a note, and later the number of a drum.
void map_drum(Scanner& in, Style& style);

} // namespace rostrum::formats::abc
