#pragma once

#include "judge/norms.hpp"
#include "stats/inference.hpp"

#include <map>
#include <mutex>

namespace rostrum::judge {

/// The reference, whole or cut to a candidate's lengths, ready to score sets. Many threads may use
/// it.
class Baseline {
public:
    /// `whole` is the baseline of the whole pieces, if these are excerpts.
    Baseline(const Panel& panel, std::vector<HeardPiece> pieces, std::uint64_t seed,
             const Baseline* whole = nullptr);

    const std::vector<HeardPiece>& pieces() const { return pieces_; }
    const Rows& rows() const { return rows_; }
    const Norms& norms() const { return norms_; }
    /// How much likelier two pieces of a set are to be twins than two real ones.
    stats::Estimate excess_twins(const Rows& candidate) const;

    /// A score for each aspect, then overall. One that nothing measures is NaN.
    std::vector<stats::Estimate> estimates(const Rows& candidate,
                                           const stats::Estimate& excess_twins) const;
    /// What real music would score in a set of so many independent pieces.
    std::vector<double> ceilings(std::size_t units) const;
    /// For each piece, the mean over its excerpts, or 0 if it has none.
    std::vector<std::vector<double>> score_pieces(std::span<const HeardPiece> pieces) const;

private:
    std::vector<double> scores(const Norms& norms, const Rows& candidate,
                               double excess_twins) const;

    const Panel* panel_;
    const Norms* whole_;
    std::uint64_t seed_;
    std::vector<HeardPiece> pieces_;
    Rows rows_;
    Norms norms_;
    stats::Estimate twins_;
    mutable std::once_flag has_replicates_;
    mutable std::vector<Norms> replicates_;
    mutable std::mutex mutex_;
    mutable std::map<std::size_t, std::vector<double>> ceilings_;
};

} // namespace rostrum::judge
