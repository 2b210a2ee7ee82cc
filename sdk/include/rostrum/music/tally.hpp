#pragma once

#include <rostrum/piece.hpp>

#include <array>

namespace rostrum {

using PitchTally = std::array<std::int64_t, 128>;
using PitchClassTally = std::array<double, 12>;

/// For each pitch, the sum of `weigh(note)`.
template <class Weigh> PitchTally tally_pitches(std::span<const Note> notes, Weigh weigh) {
    PitchTally tally{};
    for (const Note& note : notes) tally[note.pitch] += weigh(note);
    return tally;
}

/// Folds the octaves once at the end, which spares each note a division.
template <class Weigh>
PitchClassTally tally_pitch_classes(std::span<const Note> notes, Weigh weigh) {
    const PitchTally pitches = tally_pitches(notes, weigh);
    PitchClassTally tally{};
    for (std::size_t pitch = 0; pitch < pitches.size(); ++pitch)
        tally[pitch % 12] += static_cast<double>(pitches[pitch]);
    return tally;
}

} // namespace rostrum
