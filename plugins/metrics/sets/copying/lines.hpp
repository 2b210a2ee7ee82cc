#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <rostrum/piece.hpp>

namespace rostrum::copying {

struct TopNote {
    Tick start;
    /// Quarters to the next top note; 0 at the end of a line.
    float gap;
    /// Semitones to the next top note.
    std::int8_t step;
    std::uint8_t pitch;
};

/// Stands for the top of all tracks together.
inline constexpr std::size_t all_tracks = std::numeric_limits<std::size_t>::max();

struct Line {
    std::size_t track;
    std::vector<TopNote> notes;
};

/// Notes that start less than this (a 64th note) after the first of a chord belong to it. Counting
/// in seconds, as features do, would group the same notes differently at another tempo.
inline Tick chord_ticks(const Piece& piece) {
    return (piece.ticks_per_quarter() + 15) / 16;
}

/// The lines in which a piece may quote or be quoted, without its primer: the top of each track
/// that is not mere chords, and the top of all tracks, since generators often merge them.
std::vector<Line> lines_of(const Piece& piece);

/// Whether the next gap is much the same (0), longer (1) or shorter (2).
std::uint32_t pace(float gap, float next);

/// Whether a passage has a tune to it, unlike a repeated note, a scale or a short figure played
/// over and over, which any two pieces may share.
bool is_distinctive(std::span<const TopNote> passage);

} // namespace rostrum::copying
