// The numbers of the Standard MIDI File format, and what Rostrum adds to it.
#pragma once

#include <cstdint>
#include <string_view>

namespace rostrum::formats::midi {

inline constexpr unsigned channels = 16;
inline constexpr unsigned drum_channel = 9;

namespace control {
inline constexpr unsigned bank = 0, sustain = 64, all_sound_off = 120, reset = 121, local = 122;
/// These are not controllers. They borrow the numbers of two that the reader does not keep.
inline constexpr unsigned program = 1, drum_mode = 2;
} // namespace control

namespace status {
inline constexpr unsigned note_off = 0x80, note_on = 0x90, key_pressure = 0xA0, controller = 0xB0,
                          program = 0xC0, pitch_bend = 0xE0, sysex = 0xF0, time_code = 0xF1,
                          song_position = 0xF2, song_select = 0xF3, escape = 0xF7, meta = 0xFF;
} // namespace status

namespace meta {
inline constexpr unsigned text = 0x01, track_name = 0x03, marker = 0x06, port = 0x21,
                          end_of_track = 0x2F, tempo = 0x51, metre = 0x58, key = 0x59,
                          sequencer = 0x7F;
} // namespace meta

/// The text of the marker at the end of a primer.
inline constexpr std::string_view primer_end_marker = "rostrum: primer ends";

/// Rostrum's sequencer events, which other programs pass over. 0x7D is the non-commercial maker.
namespace tag {
/// The file track holds further notes of the track before, since one track cannot hold a note
/// inside another of its pitch.
inline constexpr std::string_view continues_track = "\x7Drostrum: same track";
inline constexpr std::string_view given = "\x7Drostrum: given track";
inline constexpr std::string_view chord_symbols = "\x7Drostrum: chord symbols";
/// The piece's origin follows in the same event.
inline constexpr std::string_view origin = "\x7Drostrum: origin ";
} // namespace tag

} // namespace rostrum::formats::midi
