#pragma once

#include "index.hpp"

namespace rostrum::copying {

/// Top notes of a candidate, and those of a training piece that they stand for.
struct Passage {
    const Line* line = nullptr;
    Points notes;
    const Source* source = nullptr;
    Points source_notes;
    /// The candidate's pitch minus the source's.
    int semitones = 0;
};

/// Both sides must have a tune, as wrong or loosely timed notes lend even a scale some variety.
bool has_tune(const Passage& passage);

/// A seed that a candidate shares with a training piece, in any rhythm.
struct Anchor {
    std::uint32_t offset;
    std::uint32_t source;
    std::uint32_t source_offset;
    /// Whether the source has one more note in the middle.
    bool has_gap;
    /// Higher for a seed that few pieces have, and for one that goes on alike.
    float weight;
};

struct Shared {
    /// Those with the same steps and rhythm throughout, and more to them than a stock figure.
    std::vector<Passage> passages;
    std::vector<Anchor> anchors;
};

/// Looks up the seeds of each line, and follows each hit both ways for as long as it holds. Once a
/// passage is known, others that are shorter than it and than `min_notes` may be left out.
Shared find_shared(const Outline& outline, const Index& index, std::size_t min_notes);

} // namespace rostrum::copying
