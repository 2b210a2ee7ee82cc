#pragma once

#include "../common/citations.hpp"
#include "../common/complaints.hpp"
#include "../common/tallies.hpp"
#include "tonal_centroids.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

struct TonalDistance {
    static constexpr About about{.name = "tonal_distance",
                                 .summary = "How far apart the harmonies of two tracks lie.",
                                 .details = "MuseGAN's TD: the Euclidean distance between the "
                                            "tracks' six-dimensional tonal centroids "
                                            "(Harte, Sandler and Gasser, 2006) on each "
                                            "quarter-note beat, averaged over beats and then over "
                                            "pairs of tracks. A bar in which either track has a "
                                            "silent beat is left out." CITE_MUSEGAN,
                                 .groups = "musegan",
                                 .position = 4,
                                 .aspects = "harmony",
                                 .counts_bars = true,
                                 .too_high = complaints::misfit,
                                 .too_low = complaints::lockstep};

    std::optional<double> operator()(const Piece& piece, const Track& first,
                                     const Track& second) const {
        const auto& tracks = piece.shared<TonalCentroids>();
        const std::span<const CentroidRun> ones = tracks.of(&first - piece.tracks().data());
        const std::span<const CentroidRun> others = tracks.of(&second - piece.tracks().data());
        double total = 0;
        std::int64_t beats = 0;
        for (auto one = ones.begin(), other = others.begin();
             one != ones.end() && other != others.end();) {
            const std::int64_t shared =
                std::min(one->end, other->end) - std::max(one->first, other->first);
            if (shared > 0) {
                total += static_cast<double>(shared) * (one->centroid - other->centroid).norm();
                beats += shared;
            }
            ++(one->end < other->end ? one : other);
        }
        return ratio(total, beats);
    }
};

} // namespace rostrum::metrics
