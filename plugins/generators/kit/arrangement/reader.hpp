#pragma once

#include "kit/arrangement/timeline.hpp"
#include "kit/tokens/usage.hpp"

namespace rostrum::generators::arrangement {

struct Reading {
    Song song;
    Timeline timeline;
};

/// A piece that has notes as a song in C major or A minor, with the pedal applied. Its bars also
/// hold the ticks `first` and `last`. Nothing, and `usage` is told, if it is too large.
std::optional<Reading> read_song(const Piece& piece, Usage& usage,
                                 Tick first = std::numeric_limits<Tick>::max(), Tick last = 0);

/// The semitones that would move these parts of a song to C major or A minor, and which it is.
std::pair<int, bool> key_of_parts(const Song& song, std::span<const std::size_t> parts);

} // namespace rostrum::generators::arrangement
