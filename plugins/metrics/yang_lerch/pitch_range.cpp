#include "../common/citations.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

struct PitchRange {
    static constexpr About about{.name = "pitch_range",
                                 .summary = "Highest pitch minus lowest.",
                                 .details = "Undefined without notes." CITE_YANG_LERCH,
                                 .unit = "semitones",
                                 .groups = "yang_lerch",
                                 .position = 4,
                                 .aspects = "pitch"};

    std::optional<double> operator()(const Piece& piece) const {
        if (piece.notes().empty()) return std::nullopt;
        int lowest = 127;
        int highest = 0;
        for (const Note& note : piece.notes()) {
            lowest = std::min<int>(lowest, note.pitch);
            highest = std::max<int>(highest, note.pitch);
        }
        return highest - lowest;
    }
};

} // namespace rostrum::metrics

ROSTRUM_PLUGINS(rostrum::metrics::PitchRange)
