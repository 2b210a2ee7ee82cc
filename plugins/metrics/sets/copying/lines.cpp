#include "lines.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include <rostrum/music/top_line.hpp>

namespace rostrum::copying {
namespace {

constexpr std::size_t least_variety = 7;

Line top_of(const Piece& piece, const Track& track, std::size_t index) {
    const Tick window = chord_ticks(piece);
    Line line{.track = index, .notes = {}};
    line.notes.reserve(track.onsets().size());
    for (const Note& note : track.notes()) {
        if (note.start < piece.primer_end()) continue;
        if (line.notes.empty() || note.start - line.notes.back().start >= window) {
            line.notes.push_back({.start = note.start, .gap = 0, .step = 0, .pitch = note.pitch});
        }
        line.notes.back().pitch = std::max(line.notes.back().pitch, note.pitch);
    }
    for (std::size_t next = 1; next < line.notes.size(); ++next) {
        TopNote& note = line.notes[next - 1];
        note.gap = static_cast<float>(piece.quarters(line.notes[next].start - note.start));
        note.step = static_cast<std::int8_t>(line.notes[next].pitch - note.pitch);
    }
    return line;
}

/// A chord progression belongs to no one, and its top notes say little else.
bool is_block_chords(const Track& track) {
    const auto chords =
        std::ranges::count_if(track.onsets(), [](const Onset& onset) { return onset.count >= 3; });
    return 10 * static_cast<std::size_t>(chords) >= 9 * track.onsets().size();
}

} // namespace

std::vector<Line> lines_of(const Piece& piece) {
    std::vector<Line> lines;
    const auto tracks = piece.tracks();
    const Track* melody = melody_track(piece);
    for (std::size_t index = 0; tracks.size() > 1 && index < tracks.size(); ++index) {
        const Track& track = tracks[index];
        if (!is_block_chords(track) || &track == melody) {
            lines.push_back(top_of(piece, track, index));
        }
    }
    if (!tracks.empty()) lines.push_back(top_of(piece, piece.pooled(), all_tracks));
    return lines;
}

// Counts the distinct pairs of successive moves, passing over repeated notes and taking tones and
// semitones as the same move.
bool is_distinctive(std::span<const TopNote> passage) {
    std::array<std::pair<int, int>, least_variety> seen{};
    std::size_t variety = 0;
    int last = 0;
    for (const TopNote& note : passage.first(passage.size() - 1)) {
        if (note.step == 0) continue;
        const int move = std::abs(note.step) == 2 ? note.step / 2 : note.step;
        const std::pair figure(std::exchange(last, move), move);
        if (figure.first != 0 && std::ranges::find(seen, figure) == seen.end()) {
            seen[variety++] = figure;
            if (variety == least_variety) return true;
        }
    }
    return false;
}

} // namespace rostrum::copying
