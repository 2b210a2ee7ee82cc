#include "common/citations.hpp"
#include "common/complaints.hpp"
#include "common/tallies.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

struct PitchCountPerBar {
    static constexpr About about{.name = "pitch_count_per_bar",
                                 .summary = "Distinct pitches that start in a bar.",
                                 .details =
                                     "The mean over all bars, empty ones too." CITE_YANG_LERCH,
                                 .unit = "pitches",
                                 .groups = "per_bar",
                                 .position = 1,
                                 .aspects = "melody"};

    double operator()(const Piece& /*piece*/, const Bar& bar) const {
        return distinct_pitches(bar.notes);
    }
};

struct NoteCountPerBar {
    static constexpr About about{.name = "note_count_per_bar",
                                 .summary = "Notes that start in a bar.",
                                 .details =
                                     "The mean over all bars, empty ones too." CITE_YANG_LERCH,
                                 .unit = "notes",
                                 .groups = "per_bar",
                                 .position = 2,
                                 .aspects = "rhythm",
                                 .too_high = complaints::busy,
                                 .too_low = complaints::sparse};

    double operator()(const Piece& /*piece*/, const Bar& bar) const {
        return static_cast<double>(bar.notes.size());
    }
};

struct PitchClassHistogramPerBar {
    static constexpr About about{
        .name = "pitch_class_histogram_per_bar",
        .summary = "Share of each pitch class in a bar.",
        .details =
            "Each note that starts in the bar weighs its duration up to the barline. The mean is "
            "over the "
            "bars that have one, so a thin bar counts as much as a busy one." CITE_YANG_LERCH,
        .groups = "per_bar",
        .position = 3,
        .aspects = "melody"};

    static Shape shape() { return {{}, pitch_class_labels()}; }

    std::optional<PitchClassTally> operator()(const Piece& /*piece*/, const Bar& bar) const {
        PitchClassTally ticks{};
        for (const Note& note : bar.notes)
            ticks[class_of(note)] += static_cast<double>(std::min(note.end, bar.end) - note.start);
        return shares_of(ticks);
    }
};

} // namespace rostrum::metrics

ROSTRUM_PLUGINS(rostrum::metrics::PitchCountPerBar, rostrum::metrics::NoteCountPerBar,
                rostrum::metrics::PitchClassHistogramPerBar)
