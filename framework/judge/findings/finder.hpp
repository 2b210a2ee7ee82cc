#pragma once

#include "judge/findings/rarity.hpp"

namespace rostrum::judge {

/// Says where single pieces go wrong. docs/2-concepts/judge.md gives the method. Many threads may
/// use it.
class Finder {
public:
    /// Which of the reference's pieces it needs the signals of: a random sample of bounded size.
    static std::vector<std::size_t> sample_of(const Baseline& reference);

    /// `judge` must outlive it.
    Finder(const Judge& judge, std::span<const Signals> real);

    /// Worst first. `heard` is what the judge made of the piece, and `norms` what it was scored by.
    std::vector<results::Finding> find(const WrittenPiece& piece, const HeardPiece& heard,
                                       const Norms& norms) const;

private:
    const Judge* judge_;
    Rarity rarity_;
    /// The evidence from which a bar is a finding.
    float threshold_;
    /// For each column, the deviation from which a whole piece is one.
    std::vector<float> limits_;
};

/// Each column's deviation, as the mean over the piece's excerpts.
std::vector<float> deviations_of(const HeardPiece& heard, const Norms& norms);

/// The deviations of some bars of a piece, heard by themselves. They are 0 without a note.
std::vector<float> deviations_in(const Judge& judge, const WrittenPiece& piece,
                                 const Stretch& stretch, std::uint64_t family, const Norms& norms);

} // namespace rostrum::judge
