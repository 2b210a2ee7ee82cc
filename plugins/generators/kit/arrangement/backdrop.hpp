#pragma once

#include "kit/arrangement/vocabulary.hpp"

namespace rostrum::generators::arrangement {

/// A bit for each pitch class, from C.
using PitchClasses = std::uint16_t;

/// The pitch classes of the chord of this index, or of none.
inline unsigned tones_of(int index) {
    if (index < 0) return 0;
    const Chord chord{index % 12, static_cast<Chord::Quality>(index / 12)};
    unsigned tones = 0;
    for (const int interval : chord.intervals()) tones |= 1U << ((chord.root + interval) % 12);
    return tones;
}

/// Where in a bar of so many steps a second chord may start; at its end if nowhere.
inline int chord_change(int bar_length) {
    return bar_length % (2 * quarter) == 0 && bar_length >= 4 * quarter ? bar_length / 2
                                                                        : bar_length;
}

/// The parts that a new one plays to, merged, on a grid of 32nd notes.
class Backdrop {
public:
    struct Moment {
        PitchClasses sounding = 0;
        PitchClasses struck = 0;
        std::int8_t top = -1;
        std::int8_t bass = -1;
        std::int8_t melody = -1;
        std::int8_t chord = -1; ///< The harmony's, as the index of a `Chord`
        std::uint8_t lasts = 0; ///< Slots until that chord ends, 255 at most
        std::uint8_t drums = 0; ///< A bit each for the kick, the snare and any other
        /// Slots until the next pitched onset, 255 at most.
        std::uint8_t wait = 255;
    };

    explicit Backdrop(const Song& song);
    void add(const Song& song, std::span<const std::size_t> parts);

    /// The moment nearest to a step. Past the end there is silence.
    [[nodiscard]] const Moment& at(int step) const { return moments_[index_of(step)]; }
    /// For how many slots each pitch class sounds between two steps.
    [[nodiscard]] std::array<int, 12> weights(int from, int to) const;
    /// The index of the chord that best holds what sounds between two steps; -1 in silence.
    [[nodiscard]] int chord_in(int from, int to, bool is_minor) const;
    /// The share of that sound which is in the chord of this index. Negative in silence.
    [[nodiscard]] double share_held(int chord, int from, int to) const;
    /// From 0 to 1: how far the same pitch classes sound in two spans. Negative if both are silent.
    [[nodiscard]] double likeness(int one, int other, int steps) const;

private:
    [[nodiscard]] std::size_t index_of(int step) const {
        return static_cast<std::size_t>(
            std::clamp<std::ptrdiff_t>((step + 1) / slot, 0, std::ssize(moments_) - 1));
    }

    std::vector<Moment> moments_;
    std::vector<std::array<std::uint16_t, 12>> sums_; ///< Of the slots before; they may wrap around
};

} // namespace rostrum::generators::arrangement
