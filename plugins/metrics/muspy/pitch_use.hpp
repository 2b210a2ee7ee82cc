#pragma once

#include "../common/citations.hpp"
#include "../common/complaints.hpp"
#include "../common/tallies.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

struct PitchClassesUsed {
    static constexpr About about{.name = "pitch_classes_used",
                                 .summary = "Distinct pitch classes.",
                                 .details = "From 0 to 12." CITE_MUSPY,
                                 .unit = "classes",
                                 .groups = "muspy",
                                 .position = 1,
                                 .aspects = "melody",
                                 .too_high = complaints::out_of_key,
                                 .too_low = complaints::narrow};

    double operator()(const Piece& piece) const {
        return static_cast<double>(
            12 - std::ranges::count(tally_pitch_classes(piece.notes(), once), 0.0));
    }
};

struct PitchEntropy {
    static constexpr About about{.name = "pitch_entropy",
                                 .summary = "How evenly the notes spread over pitches.",
                                 .details = "-sum(p log2 p) over each pitch's share p of the "
                                            "notes. Undefined without notes." CITE_MUSPY,
                                 .unit = "bits",
                                 .groups = "muspy",
                                 .position = 2,
                                 .aspects = "melody",
                                 .too_high = complaints::wide,
                                 .too_low = complaints::narrow};

    std::optional<double> operator()(const Piece& piece) const {
        return entropy_of(tally_pitches(piece.notes(), once));
    }
};

struct PitchClassEntropy {
    static constexpr About about{.name = "pitch_class_entropy",
                                 .summary = "How evenly the notes spread over pitch classes.",
                                 .details = "-sum(p log2 p) over each class's share p of the "
                                            "notes. Undefined without notes." CITE_MUSPY,
                                 .unit = "bits",
                                 .groups = "muspy",
                                 .position = 3,
                                 .aspects = "melody",
                                 .too_high = complaints::out_of_key,
                                 .too_low = complaints::narrow};

    std::optional<double> operator()(const Piece& piece) const {
        return entropy_of(tally_pitch_classes(piece.notes(), once));
    }
};

} // namespace rostrum::metrics
