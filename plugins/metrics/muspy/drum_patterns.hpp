#pragma once

#include "../common/citations.hpp"
#include "../common/complaints.hpp"
#include "../common/tallies.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

struct DrumGrid {
    double tolerance = 1.0 / 32;
    static constexpr auto tolerance_param =
        param(&DrumGrid::tolerance, "tolerance",
              "How far from the grid a hit may lie, in quarter notes")
            .range(0, 0.125);

    /// The share of drum notes on the grid that divides the quarter note into `parts`.
    std::optional<double> share_on_grid(const Piece& piece, Tick parts) const {
        const Bars bars(piece);
        const Tick quarter = piece.ticks_per_quarter();
        const double slack = tolerance * static_cast<double>(quarter * parts);
        std::size_t hits = 0;
        std::size_t on_grid = 0;
        for (const Track& track : piece.drums()) {
            hits += track.notes().size();
            for (const Note& note : track.notes()) {
                const Tick late =
                    (note.start - bars.start(bars.index_at(note.start))) * parts % quarter;
                on_grid += static_cast<double>(std::min(late, quarter - late)) <= slack ? 1 : 0;
            }
        }
        return ratio(on_grid, hits);
    }
};

struct DrumPatternRate : DrumGrid {
    static constexpr About about{.name = "drum_pattern_rate",
                                 .summary = "Share of drum notes on the grid.",
                                 .details = "The grid is of sixteenths (duple) or eighth-note "
                                            "triplets (triple), from each barline. This is "
                                            "MuseGAN's DP. Undefined without drums." CITE_MUSEGAN,
                                 .groups = "muspy,musegan",
                                 .position = 11,
                                 .aspects = "rhythm",
                                 .counts_bars = true,
                                 .too_high = complaints::mechanical,
                                 .too_low = complaints::loose};

    std::string grid = "duple";
    static constexpr std::tuple params{
        param(&DrumPatternRate::grid, "grid", "Four steps to the quarter note, or three")
            .choices("duple,triple"),
        tolerance_param};

    std::optional<double> operator()(const Piece& piece) const {
        return share_on_grid(piece, grid == "duple" ? 4 : 3);
    }
};

struct DrumPatternConsistency : DrumGrid {
    static constexpr About about{.name = "drum_pattern_consistency",
                                 .summary = "Share of drum notes on the grid that fits them best.",
                                 .details = "The larger drum_pattern_rate of the duple and the "
                                            "triple grid. Undefined without drums." CITE_MUSPY,
                                 .groups = "muspy",
                                 .position = 12,
                                 .aspects = "rhythm",
                                 .counts_bars = true,
                                 .too_high = complaints::mechanical,
                                 .too_low = complaints::loose};

    static constexpr std::tuple params{tolerance_param};

    std::optional<double> operator()(const Piece& piece) const {
        return std::max(share_on_grid(piece, 4), share_on_grid(piece, 3));
    }
};

} // namespace rostrum::metrics
