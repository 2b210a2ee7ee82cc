#pragma once

#include "evaluate/pairs/figures.hpp"
#include "evaluate/pairs/targets.hpp"

#include <registry/pair_metric.hpp>

namespace rostrum::evaluate {

/// A candidate's paired figures, with the replicates that tests need.
struct PairedCandidate {
    stats::SetScore score;
    results::ByName<stats::SetScore> figures;
};

/// The pair metrics of an evaluation, loaded. Throws `UsageError` if they cannot rank.
struct PairPanel {
    explicit PairPanel(const PairedTask& task);

    /// Appends each metric's value.
    void measure(const Piece& output, const PairPieces& against, std::vector<double>& values) const;

    std::vector<registry::PairMetric> metrics;
    std::vector<std::string> labels;
    /// The places of those whose mean is the paired score.
    std::vector<std::size_t> ranking;
};

/// Compares the outputs of candidates with their own targets.
class PairedComparison {
public:
    explicit PairedComparison(const Evaluation& evaluation);

    /// Fills in the comparison's `paired` and `pairing`. `part` is null for the whole pieces.
    PairedCandidate compare(const LabelledSet& candidate, const Part* part,
                            results::Comparison& comparison);
    /// Throws `UsageError` if none of the outputs so far had a target with a note to compare.
    void check_any_matched() const;

private:
    struct Measured;
    struct Sample;
    Measured measure(const LabelledSet& candidate, PairScope scope) const;
    /// For each metric, its values where the sample's outputs meet other targets.
    std::vector<std::vector<double>> measure_mismatched(const Sample& sample) const;

    const Evaluation& evaluation_;
    PairPanel panel_;
    Targets targets_;
    TargetMeans means_;
    bool has_matched_ = false;
    bool has_compared_ = false;
};

} // namespace rostrum::evaluate
