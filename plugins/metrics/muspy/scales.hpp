#pragma once

#include "../common/citations.hpp"
#include "../common/complaints.hpp"
#include "../common/tallies.hpp"

#include <rostrum/metric.hpp>
#include <rostrum/music/key.hpp>

namespace rostrum::metrics {

/// A minor key has the natural scale, which is that of its relative major.
inline double count_in_scale(const PitchClassTally& counts, Key key) {
    double count = 0;
    for (const int degree : {0, 2, 4, 5, 7, 9, 11})
        count += counts[(key.relative_major() + degree) % 12];
    return count;
}

struct InScaleRate {
    static constexpr About about{.name = "in_scale_rate",
                                 .summary = "Share of notes in the scale of the key.",
                                 .details = "The major or natural minor scale of the key given, or "
                                            "else of the key that the notes suggest. "
                                            "Undefined without notes." CITE_MUSPY,
                                 .groups = "muspy",
                                 .position = 4,
                                 .aspects = "melody",
                                 .too_high = complaints::plain_harmony,
                                 .too_low = complaints::out_of_key};

    std::optional<int> root;
    std::string mode = "major";
    static constexpr std::tuple params{
        param(&InScaleRate::root, "root",
              "The tonic, with C as 0; found for each piece if left out")
            .range(0, 11),
        param(&InScaleRate::mode, "mode", "The mode on that root").choices("major,minor")};

    void check() const {
        if (!root && mode != "major") throw UsageError("`mode` needs a `root`");
    }

    std::optional<double> operator()(const Piece& piece) const {
        const auto key = root ? Key{*root, mode == "minor"} : find_key(piece.notes());
        if (!key) return std::nullopt;
        return ratio(count_in_scale(tally_pitch_classes(piece.notes(), once), *key),
                     piece.notes().size());
    }
};

struct ScaleConsistency {
    static constexpr About about{.name = "scale_consistency",
                                 .summary = "Share of notes in the scale that holds most of them.",
                                 .details = "The largest in_scale_rate over all keys. Undefined "
                                            "without notes. Mogren, C-RNN-GAN, 2016.",
                                 .groups = "muspy",
                                 .position = 5,
                                 .aspects = "melody",
                                 .too_high = complaints::plain_harmony,
                                 .too_low = complaints::out_of_key};

    std::optional<double> operator()(const Piece& piece) const {
        const PitchClassTally counts = tally_pitch_classes(piece.notes(), once);
        double most = 0;
        for (int tonic = 0; tonic < 12; ++tonic)
            most = std::max(most, count_in_scale(counts, {tonic, false}));
        return ratio(most, piece.notes().size());
    }
};

} // namespace rostrum::metrics
