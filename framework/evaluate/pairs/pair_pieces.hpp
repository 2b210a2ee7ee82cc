#pragma once

#include "corpus/selector.hpp"
#include "evaluate/pairs/passage.hpp"
#include "evaluate/parts.hpp"

#include <rostrum/pair.hpp>

namespace rostrum::evaluate {

/// A piece of the reference, and what models were given of it, if that is known.
struct Target {
    Score score;
    Passage primer;
};

/// What of each pair is compared.
struct PairScope {
    corpus::Selector tracks;
    /// Null for the whole pieces.
    const Part* part = nullptr;
    /// Its `bars` or `seconds` count from the target's first note that is compared.
    results::Preparation cut;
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

private:
    void cut(const results::Preparation& excerpt);

    Score output_;
    Score target_;
    Score setting_;
    std::vector<Piece> views_;
};

} // namespace rostrum::evaluate
