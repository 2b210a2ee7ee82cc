#pragma once

#include "../common/citations.hpp"
#include "../common/complaints.hpp"
#include "../common/tallies.hpp"

#include <rostrum/metric.hpp>
#include <rostrum/music/chords.hpp>

namespace rostrum::metrics {

struct ChordProgressionIrregularity {
    static constexpr About about{.name = "chord_progression_irregularity",
                                 .summary = "Share of three-chord progressions that are distinct.",
                                 .details = "Chords are found from the notes, once or twice a bar, "
                                            "and a held chord counts once. Undefined "
                                            "with under three chords." CITE_JAZZ_TRANSFORMER,
                                 .groups = "structure",
                                 .position = 4,
                                 .aspects = "harmony",
                                 .counts_bars = true,
                                 .too_high = complaints::odd_harmony,
                                 .too_low = complaints::plain_harmony};

    std::optional<double> operator()(const Piece& piece) const {
        const auto key = find_key(piece.notes());
        if (!key) return std::nullopt;
        std::vector<int> chords;
        for (const auto& chord :
             infer_chords(piece.pooled().notes(), chord_edges(Bars(piece)), *key)) {
            if (chord && (chords.empty() || chords.back() != chord->index()))
                chords.push_back(chord->index());
        }
        std::vector<int> trigrams;
        for (std::size_t last = 2; last < chords.size(); ++last) {
            trigrams.push_back((chords[last - 2] * Chord::kinds + chords[last - 1]) * Chord::kinds +
                               chords[last]);
        }
        return distinct_share(std::move(trigrams));
    }
};

} // namespace rostrum::metrics
