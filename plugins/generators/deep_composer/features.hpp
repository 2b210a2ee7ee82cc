#pragma once

#include "deep_composer/database.hpp"

#include <span>

namespace rostrum::generators::composer {

/// Where each feature starts among the numbers of one sixteenth note.
namespace feature {
inline constexpr int chord = 0;         ///< One-hot: none, 12 major and 12 minor triads
inline constexpr int tension = 25;      ///< The chord is a seventh, or diminished
inline constexpr int articulation = 26; ///< A melody note starts
inline constexpr int octave = 27;       ///< One-hot, from C3
inline constexpr int pitch = 31;        ///< One-hot pitch class
/// These count the segment's whole to sixteenth notes, over the most that four beats hold.
inline constexpr int counts = 43;
inline constexpr int width = 48;
} // namespace feature

inline constexpr int pulses_per_step = pulses_per_quarter / 4;

enum Direction : std::uint8_t { forward, backward };

/// Fills zeroed rows of `feature::width` numbers, a row for each sixteenth. The last row is the one
/// that touches the neighbour: the segment's end going forward, its start going backward. Rows
/// beyond the segment stay zero.
void write_features(const Segment& segment, Direction direction, std::span<float> rows);

/// The same music some degrees up or down the white keys, with the chords that belong there.
Segment moved_along_scale(Segment segment, int degrees);

} // namespace rostrum::generators::composer
