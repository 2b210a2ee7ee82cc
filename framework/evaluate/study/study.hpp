#pragma once

#include "evaluate/study/design.hpp"
#include "judge/judge.hpp"

namespace rostrum::evaluate {

/// The figures of one candidate that have intervals.
struct SetFigures {
    /// By the judge or a paper's method, whichever score ranks the candidates.
    stats::SetScore score;
    std::span<const stats::FeatureComparison> features;
    results::ByName<stats::Estimate> aspects;
    stats::Estimate detection;
    results::ByName<stats::SetScore> paired;
};

/// `judged` is empty under a paper's method. The result points into `tables`.
std::vector<SetFigures> figures_of(std::span<const ScoredCandidate> scored,
                                   std::span<const stats::SetComparison> tables,
                                   std::span<const judge::Verdict> judged,
                                   const judge::Panel& panel);

/// Turns findings about sets into findings about systems.
class Study {
public:
    /// `evaluation` must outlive it.
    explicit Study(const Evaluation& evaluation) : evaluation_(&evaluation) {}

    /// Puts a comparison for each system in place of those of its sets, likewise in `scored`, and
    /// appends the systems to the sets. The whole pieces come first, and settle the checkpoints.
    void pool(results::Findings& findings, std::vector<ScoredCandidate>& scored,
              std::span<const SetFigures> figures);

    /// Call it last: it moves the sets of the seeds from their places among the candidates.
    void add_to(results::Results& results);

private:
    void set_seeds_aside(results::Findings& findings, std::vector<results::Set>& seeds) const;

    const Evaluation* evaluation_;
    std::optional<StudyDesign> design_;
    results::Study study_;
};

} // namespace rostrum::evaluate
