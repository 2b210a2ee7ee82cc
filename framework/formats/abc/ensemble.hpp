// Makes the voices of a tune play together.
#pragma once

#include "formats/abc/voice.hpp"

namespace rostrum::formats::abc {

/// Gives a voice with no name the track of the voice before it, where a "%%score" such as
/// "1 {(2 3) | 4}" puts both on one staff or under one brace. `ids` are those of the parts.
void join_voices(std::string_view layout, std::span<const std::string_view> ids,
                 std::span<notation::Part> parts);

/// Aligns the voices' bars, supplies the repeat signs that they lack, and gives the faults of their
/// bars and repeats.
Faults arrange_bars(std::span<notation::Part> parts, const TuneState& tune);

} // namespace rostrum::formats::abc
