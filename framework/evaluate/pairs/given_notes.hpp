#pragma once

#include "evaluate/pairs/passage.hpp"

namespace rostrum::evaluate {

/// What a model did not write in an output, and the same music in the target.
struct GivenNotes {
    /// For each note.
    std::vector<bool> in_output;
    std::vector<bool> in_target;
    /// The quarters by which the output must move, so that the two agree on where that lies.
    double shift = 0;
};

/// Goes by the target's `primer` if that is a part of it, and otherwise by the marks of the pieces.
GivenNotes find_given_notes(const Score& output, Score& target, const Passage& primer);

/// All the notes of a score.
Passage whole_passage(const Score& score);

} // namespace rostrum::evaluate
