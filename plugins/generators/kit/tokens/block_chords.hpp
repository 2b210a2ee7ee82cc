#pragma once

#include "kit/tokens/melody.hpp"

#include <rostrum/score.hpp>

#include <span>
#include <vector>

/// The chords of a lead sheet. A chord's number is twelve times its shape, plus its root.
namespace rostrum::generators {

inline constexpr int chord_numbers = 12 * 16;

/// How a piece sounds its chords.
struct Backing {
    int lowest_root = 48; ///< Roots lie in the octave from here
    int program = 0;
    int velocity = 100;
    bool is_chord_symbols = false;
};

/// The track besides the melody that holds chord symbols, or plays as they sound: whole chords, on
/// their roots. Null if there is none.
const Track* block_chord_track(const Piece& piece);
Backing backing_of(const Piece& piece, const Track& chords);

/// A quantised track's chords, in steps from the tick `origin`, with their numbers for pitches.
std::vector<StepNote> read_chords(const Track& track, Tick origin);
int transposed_chord(int number, int semitones);
/// The notes of such chords, in close position.
std::vector<StepNote> voice_chords(std::span<const StepNote> chords, int lowest_root);

} // namespace rostrum::generators
