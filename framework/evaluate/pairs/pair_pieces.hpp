#pragma once

#include "corpus/selector.hpp"
#include "evaluate/pairs/given_notes.hpp"
#include "evaluate/parts.hpp"

#include <rostrum/pair.hpp>

namespace rostrum::evaluate {

/// A piece of the reference, and what models were given of it, if that is known.
struct Target {
    Score score;
    std::optional<TargetPrimer> primer;
    /// Without a primer: its tracks of the parts that other outputs were given.
    std::optional<TargetPrimer> given_parts;
};

/// What of each pair is compared.
struct PairScope {
    corpus::Selector tracks;
    /// Null for the whole pieces.
    const Part* part = nullptr;
    /// Its `bars` or `seconds` count from the target's first note that is compared.
    results::Preparation cut;
    /// Whether the system's continuations start with their primers.
    bool repeats_openings = true;
};

/// An output and its target as pair metrics see them: side by side in time, without what was given.
/// One thread at a time may use the views.
class PairPieces {
public:
    PairPieces(Score output, const Target& target, const PairScope& scope);
    PairPieces(const PairPieces&) = delete;
    PairPieces& operator=(const PairPieces&) = delete;

    Piece output() const { return views_[0]; }
    Piece target() const { return views_[1]; }
    Piece setting() const { return views_[2]; }
    /// The output, moved by whole bars to where that of another pair was to start.
    Score output_in_place_of(const PairPieces& other) const;

private:
    void cut(const results::Preparation& excerpt);

    Score output_;
    Score target_;
    Score setting_;
    std::vector<Piece> views_;
    /// In quarters, the barline at which the output was to start.
    double first_barline_ = 0;
};

} // namespace rostrum::evaluate
