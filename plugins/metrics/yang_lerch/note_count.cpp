#include "../common/citations.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

struct NoteCount {
    static constexpr About about{
        .name = "note_count",
        .summary = "Number of notes.",
        .details = "Doubled notes and notes of no length each count." CITE_YANG_LERCH,
        .unit = "notes",
        .groups = "yang_lerch",
        .position = 6,
        .aspects = "rhythm"};

    double operator()(const Piece& piece) const {
        return static_cast<double>(piece.notes().size());
    }
};

} // namespace rostrum::metrics

ROSTRUM_PLUGINS(rostrum::metrics::NoteCount)
