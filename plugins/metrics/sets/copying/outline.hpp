#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <rostrum/piece.hpp>

namespace rostrum::copying {

/// The start of a note. It is packed, as the index holds one for each note of the training set.
struct [[gnu::packed]] Point {
    std::int32_t time;
    std::uint8_t pitch;
    /// Only the last bits of the track's index are kept.
    std::uint8_t track;
};

using Points = std::span<const Point>;

/// Semitones from a note of a line to the next.
inline int step_at(Points line, std::size_t index) {
    return line[index + 1].pitch - line[index].pitch;
}

inline float gap_at(Points line, std::size_t index) {
    return static_cast<float>(line[index + 1].time - line[index].time);
}

inline float duration_of(Points points) {
    return static_cast<float>(points.back().time - points.front().time);
}

/// Whether the gap after a note is much the same as the one before (0), longer (1) or shorter (2).
inline std::uint32_t pace_at(Points line, std::size_t index) {
    constexpr float edge = 1.16F; // between the ratios that music uses
    const float before = gap_at(line, index - 1);
    const float after = gap_at(line, index);
    return (after > before * edge ? 1U : 0U) + (before > after * edge ? 2U : 0U);
}

/// The points, of some in time order, from one time to another, both included.
Points between(Points points, std::int32_t from, std::int32_t to);

/// Stands for all pitched tracks together.
inline constexpr std::uint32_t all_tracks = std::numeric_limits<std::uint32_t>::max();

/// One point for each chord of a track, or of all tracks.
struct Line {
    /// Lines match only lines of their kind. In a line of drums, a pitch stands for the set of
    /// drums that are struck together.
    enum class Kind : std::uint8_t { tune, chords, drums };

    Kind kind;
    std::uint32_t track;
    std::uint32_t first;
    std::uint32_t size;
};

/// All that the audit keeps of a piece: its lines, and the starts of its pitched notes.
class Outline {
public:
    /// Any track of a training piece may be quoted, so all have lines.
    static Outline of_source(const Piece& piece);
    /// Chords and drums have lines only where the user measures them.
    static Outline of_candidate(const Piece& piece);

    std::span<const Line> lines() const { return lines_; }
    Points points(const Line& line) const { return Points(points_).subspan(line.first, line.size); }
    /// Seeds name a point of a line by its offset in the outline.
    const Point& point(std::uint32_t offset) const { return points_[offset]; }
    const Line& line_at(std::uint32_t offset) const;
    /// Asks the processor to load the line around a point.
    void prefetch(std::uint32_t offset) const {
        __builtin_prefetch(lines_.data());
        __builtin_prefetch(&points_[offset]);
        __builtin_prefetch(&points_[std::min<std::size_t>(offset + 12, points_.size() - 1)]);
    }
    /// The notes are in time order.
    Points notes() const { return Points(points_).first(note_count_); }

    float quarter() const { return quarter_; }
    /// Notes that start less than this (a 64th note) after the first of a chord belong to it.
    /// Counting in seconds, as features do, would group them differently at another tempo.
    std::int32_t chord_window() const { return chord_window_; }
    Tick tick_of(std::int32_t time) const { return Tick{time} << shift_; }
    std::int32_t time_of(Tick tick) const { return static_cast<std::int32_t>(tick >> shift_); }
    std::size_t bytes() const;

private:
    Outline(const Piece& piece, bool with_chords, bool with_drums);

    void add_line(Line::Kind kind, std::uint32_t track, Points notes);
    void add_played_line(Points notes);

    /// The pitched notes, then the lines.
    std::vector<Point> points_;
    std::vector<Line> lines_;
    std::size_t note_count_ = 0;
    /// Times are ticks, unless a piece is so long that they must be halved this often to fit.
    int shift_;
    float quarter_;
    std::int32_t chord_window_;
};

} // namespace rostrum::copying
