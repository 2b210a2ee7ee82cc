#include "../common/citations.hpp"
#include "../common/complaints.hpp"
#include "options.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

struct PitchInterval : OnsetGrouping {
    static constexpr About about{
        .name = "pitch_interval",
        .summary = "Mean size of a melodic step.",
        .details = "Steps run between the top notes of consecutive onset groups within a track, "
                   "and those of "
                   "all tracks are pooled. Undefined without a step." CITE_YANG_LERCH,
        .unit = "semitones",
        .groups = "yang_lerch",
        .position = 5,
        .aspects = "melody",
        .too_high = complaints::odd_melody,
        .too_low = complaints::plain_melody};

    static constexpr std::tuple params{group_onsets_param};

    std::optional<double> operator()(const Piece& piece) const {
        std::int64_t semitones = 0;
        std::int64_t steps = 0;
        for (const Track& track : piece.tracks()) {
            const Note* previous = nullptr;
            for_each_event(track, [&](const Note& note) {
                if (previous != nullptr) {
                    semitones += std::abs(note.pitch - previous->pitch);
                    ++steps;
                }
                previous = &note;
            });
        }
        return ratio(semitones, steps);
    }
};

} // namespace rostrum::metrics

ROSTRUM_PLUGINS(rostrum::metrics::PitchInterval)
