#pragma once

#include "kit/tokens/melody.hpp"

#include <memory>
#include <span>
#include <vector>

namespace rostrum::generators {

using Voices = std::vector<std::vector<StepNote>>;

/// At each step, one token for each voice in turn: the MIDI pitch that it sounds, or a rest.
struct VoicesEncoding {
    static constexpr Token rest = 128;
    static constexpr Token again = 129; ///< The voice strikes its pitch anew
    static constexpr int most_voices = 8;
    /// Training transposes by up to this many semitones.
    static constexpr int widest_shift = 5;

    int voices = 4;
    int steps_per_quarter = 4;
    /// Without `again`, a repeated pitch cannot be told from a held one.
    bool repeats = false;

    int vocabulary() const { return (repeats ? again : rest) + 1; }

    /// `steps` steps of `voices` lines whose notes are in order of onset. A note is cut at the
    /// next.
    Tokens encode(const Voices& lines, int steps) const;
    /// The tokens must fill whole steps.
    Voices decode(std::span<const Token> tokens) const;

    /// Makes each voice sound at least once in `steps` steps, so that a piece has all its tracks,
    /// and lets it repeat only a pitch that it sounds. New pitches are sharpened.
    std::shared_ptr<const Guide> guide(int steps, float sharpness) const;

    /// Reads the first chords of the training pieces from a model's state.
    std::vector<Tokens> load_openings(const StateField& stored) const;
};

/// Moves the pitches; one that would leave MIDI's range moves an octave less.
void transpose_voices(std::span<Token> tokens, int semitones);

} // namespace rostrum::generators
