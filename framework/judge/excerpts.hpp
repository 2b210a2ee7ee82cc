#pragma once

#include "judge/rows.hpp"

/// Like meets like: the longer side is cut to the lengths of the shorter.
namespace rostrum::judge {

/// Five lengths in quarters that stand for a set's, rounded so that like sets share them.
using Lengths = std::array<double, 5>;

Lengths lengths_of(std::span<const HeardPiece> pieces);

/// Whether pieces of these lengths are so much shorter that the others must be cut to them.
bool is_shorter(const Lengths& lengths, const Lengths& others);

/// A set of short pieces may be complete, or the openings of longer ones, or passages from
/// anywhere.
enum class Cut : std::uint8_t { whole, openings, passages };

using TakeExcerpt = std::function<void(const Piece&)>;

/// Gives at most `count` excerpts of a reference piece, which is number `index` of its set.
void cut_reference(const Piece& piece, std::size_t index, Cut cut, const Lengths& lengths,
                   std::size_t count, const TakeExcerpt& take);

/// Gives the piece itself or, if it is much longer than any of the reference's lengths, all of it
/// in excerpts of the usual length.
void cut_candidate(const Piece& piece, const Lengths& reference, const TakeExcerpt& take);

} // namespace rostrum::judge
