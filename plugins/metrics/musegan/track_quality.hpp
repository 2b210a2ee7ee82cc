#pragma once

#include "../common/citations.hpp"
#include "../common/complaints.hpp"
#include "../common/coverage.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

struct EmptyBars {
    static constexpr About about{
        .name = "empty_bars",
        .summary = "Share of the piece's bars in which a track is silent.",
        .details = "MuseGAN's EB, averaged over the tracks that have notes." CITE_MUSEGAN,
        .groups = "musegan",
        .position = 1,
        .aspects = "sound",
        .counts_bars = true,
        .too_high = complaints::gaps,
        .too_low = complaints::breathless};

    std::optional<double> operator()(const Piece& piece, const Track& track) const {
        return empty_bar_share(piece, track.notes());
    }
};

struct PitchClassesPerBar {
    static constexpr About about{.name = "pitch_classes_per_bar",
                                 .summary = "Pitch classes that a track sounds in a bar.",
                                 .details = "MuseGAN's UPC: the mean over the bars in which the "
                                            "track sounds, then over tracks. Octaves are "
                                            "one class." CITE_MUSEGAN,
                                 .unit = "classes",
                                 .groups = "musegan",
                                 .position = 2,
                                 .aspects = "harmony",
                                 .counts_bars = true,
                                 .too_high = complaints::out_of_key,
                                 .too_low = complaints::narrow};

    std::optional<double> operator()(const Piece& piece, const Track& track) const {
        const Bars bars(piece);
        std::array<Coverage, 12> classes{};
        for (const Note& note : track.notes()) classes[class_of(note)].add(note, bars);
        std::int64_t total = 0;
        for (const Coverage& bars_of_class : classes) total += bars_of_class.count();
        return ratio(total, count_sounding(track.notes(), bars));
    }
};

struct QualifiedNotes {
    static constexpr About about{
        .name = "qualified_notes",
        .summary = "Share of a track's notes that are not fragments.",
        .details =
            "MuseGAN's QN: notes of at least a thirty-second, averaged over tracks." CITE_MUSEGAN,
        .groups = "musegan",
        .position = 3,
        .aspects = "rhythm",
        .too_high = complaints::hanging,
        .too_low = complaints::clipped};

    int min_steps = 3;
    static constexpr std::tuple params{
        param(&QualifiedNotes::min_steps, "min_steps",
              "The shortest note that counts, in 96ths of a whole note")
            .range(1, 96)};

    std::optional<double> operator()(const Piece& piece, const Track& track) const {
        const Tick shortest = min_steps * piece.ticks_per_quarter();
        const auto qualifies = [&](const Note& note) { return 24 * length(note) >= shortest; };
        return ratio(std::ranges::count_if(track.notes(), qualifies), track.notes().size());
    }
};

} // namespace rostrum::metrics
