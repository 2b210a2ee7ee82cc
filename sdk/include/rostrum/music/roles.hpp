#pragma once

#include <rostrum/piece.hpp>

#include <cmath>
#include <vector>

/// What a track does in the music, judged from its notes alone. Names, programs, the order of
/// tracks, key, tempo and resolution play no part.
namespace rostrum {

/// A track's manner of playing. Notes within a 64th note of each other make one onset.
struct TrackStyle {
    double onsets = 0;
    /// The mean pitch of the onsets' top notes.
    double height = 0;
    /// The quarters in which it is busy: each onset counts until the next, for a quarter at most.
    double activity = 0;
    /// The share of its notes that sound under or over an earlier one for most of their length.
    double overlap = 0;
    /// The mean distance between successive top notes, in semitones. A leap counts 12 at most.
    double interval = 0;
    /// The share of successive top notes that differ.
    double motion = 0;
};

/// `notes` are those of one track, in order. There must be at least one.
inline TrackStyle style_of(std::span<const Note> notes, Tick ticks_per_quarter) {
    constexpr int octave = 12;
    std::int64_t onsets = 0;
    std::int64_t heights = 0;
    std::int64_t overlaps = 0;
    std::int64_t intervals = 0;
    std::int64_t moves = 0;
    Tick busy = 0;
    Tick held_until = 0;
    int last_top = 0;
    for (auto note = notes.begin(); note != notes.end(); ++onsets) {
        const Tick start = note->start;
        int top = 0;
        for (; note != notes.end() && note->start - start <= ticks_per_quarter / 16; ++note) {
            top = std::max<int>(top, note->pitch);
            overlaps += held_until - note->start > length(*note) / 2 ? 1 : 0;
            held_until = std::max(held_until, note->end);
        }
        busy += note == notes.end() ? ticks_per_quarter
                                    : std::min(note->start - start, ticks_per_quarter);
        const int interval = onsets == 0 ? 0 : std::abs(top - last_top);
        intervals += std::min(interval, octave);
        moves += interval > 0 ? 1 : 0;
        heights += top;
        last_top = top;
    }
    const auto ratio = [](std::int64_t sum, std::int64_t count) {
        return static_cast<double>(sum) / static_cast<double>(std::max<std::int64_t>(count, 1));
    };
    return {.onsets = static_cast<double>(onsets),
            .height = ratio(heights, onsets),
            .activity = ratio(busy, ticks_per_quarter),
            .overlap = ratio(overlaps, std::ssize(notes)),
            .interval = ratio(intervals, onsets - 1),
            .motion = ratio(moves, onsets - 1)};
}

/// How much a track sounds like the tune, in a piece whose highest track has the height `highest`.
/// Only the differences within one piece have a meaning: they are about the log of the odds.
inline double melodic_salience(const TrackStyle& track, double highest) {
    const double depth = (highest - track.height) / 12;
    // The ear follows the top voice even where the next is close, and seldom follows the bass.
    const double buried = 2 * depth + 6 * std::min(depth, 0.25) + 4 * std::max(depth - 1.5, 0.0);
    // A few chords tell much, but a tune that is doubled throughout can still win.
    const double chordal = 13 * std::sqrt(std::min(track.overlap, 1.0 / 3));
    const double leaping = 7 * track.interval / 12;
    const double droning = 4 * std::max(0.5 - track.motion, 0.0);
    return 5 * std::log(track.activity) - buried - chordal - leaping - droning;
}

/// The most salient of the `tracks()` that are `eligible`. Null if there is none.
template <class Eligible> const Track* most_melodic(const Piece& piece, Eligible eligible) {
    const auto tracks = piece.tracks();
    if (std::ranges::count_if(tracks, eligible) < 2) {
        const auto only = std::ranges::find_if(tracks, eligible);
        return only == tracks.end() ? nullptr : &*only;
    }
    std::vector<std::pair<const Track*, TrackStyle>> styles;
    styles.reserve(tracks.size());
    double highest = 0;
    for (const Track& track : tracks) {
        if (!eligible(track)) continue;
        styles.emplace_back(&track, style_of(track.notes(), piece.ticks_per_quarter()));
        highest = std::max(highest, styles.back().second.height);
    }
    return std::ranges::max(
               styles, {},
               [&](const auto& entry) { return melodic_salience(entry.second, highest); })
        .first;
}

/// The track that carries the tune, whatever the tracks are called. Drums and chord symbols are
/// chosen only for want of anything else. Null if there is no track.
inline const Track* melody_by_notes(const Piece& piece) {
    const Track* played = most_melodic(piece, [&](const Track& track) {
        return !track.is_drums && !piece.is_chord_symbols(track);
    });
    return played ? played : most_melodic(piece, [](const Track&) { return true; });
}

} // namespace rostrum
