#include "../common/citations.hpp"
#include "../common/complaints.hpp"
#include "../common/tallies.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

struct PitchRange {
    static constexpr About about{.name = "pitch_range",
                                 .summary = "Highest pitch minus lowest.",
                                 .details = "Undefined without notes." CITE_YANG_LERCH,
                                 .unit = "semitones",
                                 .groups = "yang_lerch",
                                 .position = 4,
                                 .aspects = "melody",
                                 .too_high = complaints::wide,
                                 .too_low = complaints::narrow};

    std::optional<double> operator()(const Piece& piece) const {
        if (piece.notes().empty()) return std::nullopt;
        const auto used = used_pitches(piece.notes());
        const auto highest = std::find(used.rbegin(), used.rend(), 1).base() - 1;
        return highest - std::ranges::find(used, 1);
    }
};

} // namespace rostrum::metrics

ROSTRUM_PLUGINS(rostrum::metrics::PitchRange)
