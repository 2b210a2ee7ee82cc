#pragma once

#include "kit/arrangement/song.hpp"
#include "kit/tokens/token.hpp"

#include <rostrum/music/chords.hpp>

#include <algorithm>
#include <array>

/// A bar of a track is `rest`; or a source and `exact`; or notes and `end`, after `fresh` or after
/// a source and `loose` or `close`. An onset is its place, a loudness if that changes, and its
/// pitches from the lowest, with a length after each run of pitches that share one. Drums have no
/// lengths, and the harmony has one chord in the place of pitches.
namespace rostrum::generators::arrangement {

inline constexpr std::array note_lengths{2,  3,  4,   6,   8,   9,   12,  16,  18, 24,
                                         30, 36, 42,  48,  54,  60,  66,  72,  78, 84,
                                         90, 96, 108, 120, 144, 168, 192, 288, 384};
/// The steps of a quarter on which a note may start.
inline constexpr std::array beat_places{0, 3, 4, 6, 8, 9, 12, 15, 16, 18, 20, 21};
inline constexpr int lengths = note_lengths.size();
inline constexpr int places = beat_places.size() * longest_bar / quarter;

inline constexpr Token first_place = first_chord + Chord::kinds; ///< After the pitches and chords
inline constexpr Token first_length = first_place + places;
inline constexpr Token first_loudness = first_length + lengths;
inline constexpr Token first_source = first_loudness + loudnesses; ///< One bar back, and so on
inline constexpr Token fresh_token = first_source + FormBar::farthest;
inline constexpr Token exact_token = fresh_token + static_cast<Token>(Likeness::exact);
inline constexpr Token rest_token = exact_token + 1;
inline constexpr Token end_token = rest_token + 1;
inline constexpr int vocabulary = end_token + 1;

/// The number of places before this step of a bar.
inline int places_before(int step) {
    constexpr auto within = [] {
        std::array<int, quarter> counts{};
        for (int at = 0; at < quarter; ++at)
            counts[at] = std::ranges::lower_bound(beat_places, at) - beat_places.begin();
        return counts;
    }();
    return (step / quarter * std::ssize(beat_places)) + within[step % quarter];
}

inline int step_of_place(int index) {
    return (index / std::ssize(beat_places) * quarter) + beat_places[index % beat_places.size()];
}

/// The index of the nearest of `note_lengths`.
inline int length_class(double steps) {
    const auto* above = std::lower_bound(note_lengths.begin() + 1, note_lengths.end() - 1, steps);
    return static_cast<int>(above - note_lengths.begin()) -
           (steps - above[-1] < *above - steps ? 1 : 0);
}

inline int velocity_of(int loudness) {
    return (loudness * 128 / loudnesses) + (64 / loudnesses);
}

} // namespace rostrum::generators::arrangement
