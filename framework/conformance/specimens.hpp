#pragma once

#include <rostrum/score.hpp>

namespace rostrum::conformance {

/// A seeded piece in C major and 4/4, with melody, chords, bass, strings and drums. The same seed
/// gives the same music at any resolution that is a multiple of 4.
Score ordinary_piece(std::uint64_t seed, int bars = 16, Tick ticks_per_quarter = 480);

/// Legal pieces that careless code trips on. Each is named after what makes it odd.
std::vector<Score> odd_pieces(Tick ticks_per_quarter = 480);

} // namespace rostrum::conformance
