#include "../common/citations.hpp"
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
                                 .aspects = "melody"};

    double operator()(const Piece& piece) const { return distinct_pitches(piece.notes()); }
};

} // namespace rostrum::metrics

ROSTRUM_PLUGINS(rostrum::metrics::PitchCount)
