#pragma once

#include "outline.hpp"

namespace rostrum::copying {

/// A stretch of a candidate in which most notes have their like in a training piece.
struct Alignment {
    Points notes;
    Points source_notes;
    int semitones = 0;
    /// The share of `notes` that the source has.
    float found_share = 0;
    /// The share of the source's notes that the candidate has, in the tracks that it draws on.
    float kept_share = 0;
};

/// Walks both ways from a seed that two pieces share, and seeks each of the candidate's notes in
/// the source, near where the notes before it lead one to expect it. This needs no chords or lines,
/// which loose timing and lost notes break up. `tolerance` is in the candidate's time.
Alignment align(Points notes, Points seed, Points source_notes, Points source_seed,
                float tolerance);

} // namespace rostrum::copying
