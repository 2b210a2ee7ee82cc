#include "../common/citations.hpp"
#include "../common/complaints.hpp"
#include "../common/tallies.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

struct PitchCount {
    static constexpr About about{.name = "pitch_count",
                                 .summary = "Distinct pitches.",
                                 .details =
                                     "Octaves count apart. Zero without notes." CITE_YANG_LERCH,
                                 .unit = "pitches",
                                 .groups = "yang_lerch",
                                 .position = 1,
                                 .aspects = "melody",
                                 .too_high = complaints::wide,
                                 .too_low = complaints::narrow};

    double operator()(const Piece& piece) const { return distinct_pitches(piece.notes()); }
};

} // namespace rostrum::metrics

ROSTRUM_PLUGINS(rostrum::metrics::PitchCount)
