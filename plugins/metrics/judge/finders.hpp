#pragma once

#include <rostrum/findings.hpp>

/// Faults that show in single notes. Most hold a note against the rest of its piece or track, away
/// from its own bar, so that a spoilt bar does not vouch for itself. A size of 1 is about what a
/// listener notices, and the host drops what the reference does too.
namespace rostrum::judge {

void find_notes_out_of_key(const Piece& piece, Findings& findings);
void find_notes_off_the_beat(const Piece& piece, Findings& findings);
void find_clashes(const Piece& piece, Findings& findings);
void find_notes_out_of_register(const Piece& piece, Findings& findings);
void find_wide_leaps(const Piece& piece, Findings& findings);
void find_repeated_notes(const Piece& piece, Findings& findings);
void find_odd_velocities(const Piece& piece, Findings& findings);
void find_odd_lengths(const Piece& piece, Findings& findings);
void find_flurries(const Piece& piece, Findings& findings);
void find_thick_chords(const Piece& piece, Findings& findings);
void find_rests(const Piece& piece, Findings& findings);
/// A few notes of a track that differ, between passages that it plays elsewhere too.
void find_broken_repeats(const Piece& piece, Findings& findings);

} // namespace rostrum::judge
