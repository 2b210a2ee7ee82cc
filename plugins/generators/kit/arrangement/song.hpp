#pragma once

#include "kit/tokens/form.hpp"
#include "kit/tokens/style.hpp"

#include <cstdint>
#include <string>
#include <vector>

/// Music for several tracks, written track by track and bar by bar.
namespace rostrum::generators::arrangement {

/// Steps in a quarter. They hold 32nd notes and triplets alike.
inline constexpr int quarter = 24;
/// Barlines lie on 32nd notes.
inline constexpr int slot = 3;
inline constexpr int longest_bar = 8 * quarter;
inline constexpr int most_bars = 8192;
inline constexpr int most_parts = 64;
inline constexpr int largest_chord = 12;
inline constexpr int loudnesses = 16;
inline constexpr int first_chord = 128;

/// A note in its bar. The notes of one place share their loudness.
struct Hit {
    std::uint8_t place = 0;
    std::uint8_t pitch = 0;  ///< In the harmony, `first_chord` plus the index of a `Chord`
    std::uint8_t length = 0; ///< An index into `note_lengths`; 0 for a drum or a chord
    std::uint8_t loudness = 0;

    bool operator==(const Hit&) const = default;
};

/// One bar of one track.
struct Cell {
    std::vector<Hit> hits{}; ///< By place, then pitch
    FormBar form{};
    bool rests = true;
    bool is_planned = false; ///< Its form, and whether it rests, are settled before it is written
};

/// What a track plays on, and in what manner. It holds no note, so it can serve another song.
struct Role {
    std::string name{};
    int program = 0;
    bool is_drums = false;
    bool is_melody = false;
    bool is_harmony = false;
    int height = 60;   ///< The mean pitch
    int spread = 0;    ///< The pitches' deviation, in semitones
    int thickness = 0; ///< Notes to an onset, in thirds beyond the first
    int pace = 0;      ///< Onsets in a played bar, in half-doublings
    int length = 0;    ///< The median note's, as an index into `note_lengths`
    int loudness = 0;
    int activity = 0; ///< Eighths of the bars that it plays in

    [[nodiscard]] bool is_pitched() const { return !is_drums && !is_harmony; }
    /// "drums", or the General MIDI family of its program.
    [[nodiscard]] std::string family() const;
};

inline Role harmony_role() {
    return {.is_harmony = true, .activity = 8};
}

struct Part {
    Role role;
    std::vector<Cell> cells{};
    std::uint32_t track = Score::unnumbered; ///< In the piece that it was read from
};

inline constexpr std::size_t harmony = 0;

struct Song {
    /// Its `shift` has been added to every pitch but the drums'.
    Style style{};
    bool is_minor = false;
    std::vector<int> barlines{0}; ///< In steps, from the first bar's start to the last one's end
    /// The first is the harmony: the chords that the tracks make together. It is written before
    /// them and never played.
    std::vector<Part> parts{};

    [[nodiscard]] int bars() const { return static_cast<int>(barlines.size()) - 1; }
    [[nodiscard]] int bar_length(int bar) const { return barlines[bar + 1] - barlines[bar]; }
    /// The bar that holds a step, or the nearest one.
    [[nodiscard]] int bar_at(int step) const;
    /// How many bars in the style's metre and tempo come nearest to this time; at least one.
    [[nodiscard]] int bars_lasting(double seconds) const;

    /// Adds bars in the style's metre, with a silent cell in each part.
    void add_bars(int count);
    /// Moves the pitched parts, unless a note would leave MIDI's range.
    void transpose(int semitones);
};

/// Adds a bar of so many steps, as several if it is longer than `longest_bar`.
void add_bar(std::vector<int>& barlines, int steps);

/// The order in which a song is written from scratch, as indices of its parts: the harmony, the
/// melody, the other pitched tracks from the busiest, and the drums.
std::vector<std::size_t> writing_order(const Song& song);

} // namespace rostrum::generators::arrangement
