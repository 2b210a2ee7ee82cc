#pragma once

#include "../common/citations.hpp"
#include "../common/complaints.hpp"
#include "../common/coverage.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

struct EmptyBeatRate {
    static constexpr About about{.name = "empty_beat_rate",
                                 .summary = "Share of quarter-note beats in which nothing sounds.",
                                 .details = "Beats run from the start to the last note's end. A "
                                            "note that ends on a beat does not fill it. "
                                            "Undefined for an empty piece." CITE_MUSPY,
                                 .groups = "muspy",
                                 .position = 8,
                                 .aspects = "rhythm",
                                 .counts_bars = true,
                                 .too_high = complaints::gaps,
                                 .too_low = complaints::breathless};

    std::optional<double> operator()(const Piece& piece) const {
        if (piece.all_notes().empty()) return std::nullopt;
        const Quarters beats{piece.ticks_per_quarter()};
        Tick last = piece.end() - 1;
        for (const Track& track : piece.all_tracks())
            last = std::max(last, track.notes().back().start);
        const std::int64_t count = beats.index_at(last) + 1;
        return ratio(count - count_sounding(piece.pooled().notes(), beats), count);
    }
};

struct EmptyBarRate {
    static constexpr About about{.name = "empty_bar_rate",
                                 .summary = "Share of bars in which nothing sounds.",
                                 .details = "As empty_beat_rate, over the bars of the metre map. "
                                            "Undefined for an empty piece." CITE_MUSPY,
                                 .groups = "muspy",
                                 .position = 9,
                                 .aspects = "sound",
                                 .counts_bars = true,
                                 .too_high = complaints::gaps,
                                 .too_low = complaints::breathless};

    std::optional<double> operator()(const Piece& piece) const {
        return empty_bar_share(piece, piece.pooled().notes());
    }
};

} // namespace rostrum::metrics
