#pragma once

#include "../common/citations.hpp"
#include "../common/complaints.hpp"
#include "../common/step_grid.hpp"
#include "../common/tallies.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

/// The mean pitch-class entropy of every run of `window` bars that have notes.
inline std::optional<double> windowed_entropy(const Piece& piece, std::size_t window) {
    const auto notes = StepGrid(piece).place_notes();
    const auto bars = split_bars(notes);
    window = std::min(window, bars.size());
    std::array<std::int64_t, 12> counts{};
    double bits = 0;
    std::size_t windows = 0;
    for (std::size_t last = 0; last < bars.size(); ++last) {
        for (const Placed& note : bars[last]) ++counts[class_of(note)];
        if (last + 1 < window) continue;
        bits += entropy_of(counts).value_or(0);
        for (const Placed& note : bars[windows]) --counts[class_of(note)];
        ++windows;
    }
    return ratio(bits, windows);
}

struct OneBarEntropy {
    static constexpr About about{.name = "pitch_class_entropy_1_bar",
                                 .summary = "How evenly one bar's notes spread over pitch classes.",
                                 .details = "The mean of -sum(p log2 p) over the bars in which a "
                                            "note starts." CITE_JAZZ_TRANSFORMER,
                                 .unit = "bits",
                                 .groups = "structure",
                                 .position = 1,
                                 .aspects = "harmony",
                                 .counts_bars = true,
                                 .too_high = complaints::out_of_key,
                                 .too_low = complaints::narrow};

    std::optional<double> operator()(const Piece& piece) const {
        return windowed_entropy(piece, 1);
    }
};

struct FourBarEntropy {
    static constexpr About about{.name = "pitch_class_entropy_4_bars",
                                 .summary =
                                     "How evenly four bars' notes spread over pitch classes.",
                                 .details = "The mean of -sum(p log2 p) over every run of four "
                                            "bars in which a note starts. A shorter piece "
                                            "is one run." CITE_JAZZ_TRANSFORMER,
                                 .unit = "bits",
                                 .groups = "structure",
                                 .position = 2,
                                 .aspects = "harmony",
                                 .counts_bars = true,
                                 .too_high = complaints::out_of_key,
                                 .too_low = complaints::narrow};

    std::optional<double> operator()(const Piece& piece) const {
        return windowed_entropy(piece, 4);
    }
};

} // namespace rostrum::metrics
