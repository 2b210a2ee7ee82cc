#pragma once

#include "evaluate/evaluate.hpp"
#include "evaluate/ranking.hpp"

namespace rostrum::evaluate {

/// The seeds of one system at one checkpoint. Sets are known by their places among the candidates.
struct Replicates {
    std::string system;
    Value labels = Value::object();
    /// The sets of each seed. A model that was sampled with several seeds has several.
    std::vector<std::vector<std::size_t>> seeds;
    /// False for a set without a seed, such as held-out music, which no training moves.
    bool is_trained = false;
    /// Each seed's score on the whole pieces, if it made a choice of checkpoint.
    std::vector<stats::Estimate> scores{};
    /// What choosing this checkpoint added to their mean.
    double optimism = 0;

    std::vector<std::size_t> sets() const;
};

/// Which sets stand for each system. It is settled on the whole pieces, and holds for every part.
struct StudyDesign {
    /// `scored` has an entry for each candidate.
    StudyDesign(const Evaluation& evaluation, std::span<const ScoredCandidate> scored);

    /// Each system at its best checkpoint that does not copy.
    std::vector<Replicates> systems;
    std::vector<Replicates> checkpoints;
    std::vector<std::string> notes;
};

/// A figure of one candidate.
using FigureOfSet = std::function<stats::Estimate(std::size_t candidate)>;

/// The figure for each seed, as the mean over that seed's sets.
std::vector<stats::Estimate> by_seed(const Replicates& replicates, const FigureOfSet& figure);

} // namespace rostrum::evaluate
