#pragma once

#include "evaluate/evaluate.hpp"

#include <rostrum/score.hpp>

namespace rostrum::evaluate {

/// Tracks that are compared apart from the rest of each piece.
struct Part {
    enum class Key { track_name, family };

    Key key;
    std::string name;

    /// "track" or "family".
    const char* by() const { return key == Key::family ? "family" : "track"; }
    bool holds(const Track& track) const;
    /// Fills `into` with this part of the piece. False if the piece has none.
    bool extract(const Piece& piece, Score& into) const;
};

/// The parts that `evaluation.by` asks for: those that are common in the first set. Tracks go by
/// their names, which `match_tracks` has made agree.
std::vector<Part> find_parts(const Evaluation& evaluation,
                             std::span<const LabelledSet* const> sets);

} // namespace rostrum::evaluate
