#pragma once

#include "judge/baseline.hpp"
#include "judge/excerpts.hpp"
#include "judge/surprise.hpp"

/// The default verdict. docs/2-concepts/judge.md gives the method.
namespace rostrum::judge {

struct Figure {
    stats::Estimate score;
    double ceiling = stats::undefined;
};

/// How a candidate differs from the reference in one metric.
struct MetricGap {
    /// Indices into the panel's members and aspects.
    std::size_t member = 0;
    std::size_t aspect = 0;
    /// The panel's column in which they differ most.
    std::size_t column = 0;
    /// In the metric's own unit; of an array, for the entry that differs most.
    double mean = stats::undefined;
    double reference_mean = stats::undefined;
    /// Their difference, in units of the reference's spread and the metric's tolerance.
    double shift = 0;
    /// What it costs the set. `score_for` turns a sum of these into a score.
    double penalty = 0;
    /// If it has a penalty: the share of the pieces that lie beyond nine in ten real ones.
    double share_beyond = 0;
};

struct Verdict {
    Figure overall;
    /// One for each of the panel's aspects. An aspect that nothing measured has no score.
    std::vector<Figure> aspects;
    stats::Estimate detection;
    /// The independent pieces of the reference and the candidate.
    std::size_t reference_units = 0;
    std::size_t units = 0;
    /// For each piece, its score in each aspect and then overall.
    std::vector<std::vector<double>> piece_scores;
    /// For each metric that both sides define.
    std::vector<MetricGap> gaps;
    /// The set's score if the sameness of its pieces were its only fault.
    double variety = 1;
    /// The pieces that were heard in excerpts, being much longer than the reference's.
    std::size_t cut_pieces = 0;
    /// How the reference was cut, and to what median length in quarters.
    Cut cut = Cut::whole;
    double quarters = 0;
    /// The reference as it was cut. It belongs to the judge.
    const Baseline* baseline = nullptr;
};

/// Visits the reference's pieces again, each with its number, on any threads.
using Replay = std::function<void(const std::function<void(std::size_t index, const Piece&)>&)>;

/// Observes a whole piece of the reference. Many threads may call it at once.
HeardPiece observe_reference(const Panel& panel, const Piece& piece);

/// A panel that is fitted to a reference.
class Judge {
public:
    /// `panel` must outlive the judge.
    Judge(const Panel& panel, std::vector<HeardPiece> reference, Replay replay, std::uint64_t seed);

    /// Many threads may call this at once.
    HeardPiece hear(const Piece& piece) const;
    /// The reference's own pieces, each scored by models that were fitted without it.
    std::vector<std::vector<double>> reference_scores() const {
        return whole_.score_pieces(whole_.pieces());
    }

    /// One verdict for each set, which does not depend on the others or on the threads.
    std::vector<Verdict> compare(std::span<const std::span<const HeardPiece>> sets);
    /// The `baseline` of a set's verdict, without the rest.
    const Baseline& baseline_for(std::span<const HeardPiece> pieces);

    const Panel& panel() const { return *panel_; }
    const SurpriseModels& models() const { return models_; }
    /// The reference's whole pieces.
    const Baseline& reference() const { return whole_; }

private:
    struct CutBaseline {
        Cut cut;
        const Baseline* baseline;
    };
    std::vector<CutBaseline> baselines_for(const Lengths& lengths);
    static CutBaseline nearest(const Rows& rows, std::span<const CutBaseline> baselines);
    Verdict verdict_on(std::span<const HeardPiece> pieces,
                       std::span<const CutBaseline> baselines) const;

    const Panel* panel_;
    Replay replay_;
    std::uint64_t seed_;
    SurpriseModels models_;
    Baseline whole_;
    Lengths lengths_;
    std::map<std::pair<Cut, Lengths>, Baseline> excerpts_;
};

} // namespace rostrum::judge
