#pragma once

#include "kit/tokens/melody.hpp"
#include "musegan/bars.hpp"

#include <bit>
#include <bitset>

/// Between notes and piano rolls.
namespace rostrum::generators::musegan {

/// A bit for each pitch from the lowest.
using Pitches = std::bitset<pitch_count>;
/// What sounds at each step of one track.
using Roll = std::vector<Pitches>;
/// A roll of four bars for each track.
using Phrase = std::vector<Roll>;

/// Calls `visit` with the number of each set bit, from the lowest.
template <class Visit> void for_each_pitch(const Pitches& pitches, Visit visit) {
    for (const int first : {0, 64}) {
        for (std::uint64_t word = (pitches >> first & Pitches(~0ULL)).to_ullong(); word != 0;
             word &= word - 1) {
            visit(first + std::countr_zero(word));
        }
    }
}

/// The pitched notes move by `shift`. Notes out of range are left out.
Phrase paint(const Phrases::Bars& bars, int shift, const Grid& grid, int tracks);

/// Each sounding cell of the drums is a note, and each run of them otherwise.
std::vector<StepNote> read_notes(const Roll& roll, bool is_drums);

} // namespace rostrum::generators::musegan
