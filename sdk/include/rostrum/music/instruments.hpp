#pragma once

#include <rostrum/piece.hpp>

#include <array>

namespace rostrum {

/// General MIDI's sixteen families of eight programs.
inline constexpr std::array<const char*, 16> instrument_families{
    "piano",         "chromatic_percussion",
    "organ",         "guitar",
    "bass",          "strings",
    "ensemble",      "brass",
    "reed",          "pipe",
    "synth_lead",    "synth_pad",
    "synth_effects", "ethnic",
    "percussive",    "sound_effects"};

/// One of `instrument_families`, or "drums".
inline std::string_view family_of(const Track& track) {
    return track.is_drums ? "drums" : instrument_families[track.program / 8 % 16];
}

} // namespace rostrum
