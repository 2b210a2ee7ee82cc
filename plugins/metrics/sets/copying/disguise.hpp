#pragma once

#include "passages.hpp"

namespace rostrum::copying {

struct DisguisedCopy {
    /// Its part of the line in which it was noticed.
    Passage passage;
    /// Its notes in all pitched tracks.
    Points notes;
};

/// Finds long stretches of a candidate that follow a training piece in all tracks, although the
/// timing is loose or swung and some notes are lost or changed.
std::vector<DisguisedCopy> find_disguised(const Piece& piece, const Outline& outline,
                                          const Index& index, std::vector<Anchor> anchors,
                                          std::size_t min_notes);

} // namespace rostrum::copying
