#pragma once

#include "judge/rows.hpp"

namespace rostrum::judge {

/// Every piece, real or not, belongs to one of this many folds by its family.
inline constexpr std::size_t fold_count = 5;

inline std::size_t fold_of(std::uint64_t family) {
    return family % fold_count;
}

/// The count models of a panel's fitted metrics. Each fold has its own, which is fitted to the
/// reference's other folds, so a real piece is no more familiar to its model than a candidate's.
class SurpriseModels {
public:
    SurpriseModels(const Panel& panel, std::span<const HeardPiece> reference);

    /// Turns the events into values, the mean surprise of each metric in bits, and frees them.
    void complete(Observation& seen) const;
    /// The surprise at each cell of a fitted metric, for a piece of this family.
    std::span<const float> bits(std::size_t fitted, std::uint64_t family) const {
        return models_[fitted].bits[fold_of(family)];
    }

private:
    struct Model {
        std::size_t column;
        /// For each fold, the surprise at each cell.
        std::array<std::vector<float>, fold_count> bits;
    };

    std::vector<Model> models_;
};

} // namespace rostrum::judge
