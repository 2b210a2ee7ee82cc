#include "../common/citations.hpp"
#include "../common/tallies.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

struct PitchClassHistogram {
    static constexpr About about{
        .name = "pitch_class_histogram",
        .summary = "Share of each pitch class, weighted by duration.",
        .details = "Twelve shares from C. Undefined if no note has a duration." CITE_YANG_LERCH,
        .groups = "yang_lerch",
        .position = 2,
        .aspects = "melody"};

    std::string weight = "duration";
    static constexpr std::tuple params{
        param(
            &PitchClassHistogram::weight, "weight",
            "A note's weight: its ticks, one, or its velocity in each 10 ms frame of a piano roll")
            .choices("duration,count,piano_roll")
            .preset("mgeval", "piano_roll")};

    static Shape shape() { return {{}, pitch_class_labels()}; }

    std::optional<PitchClassTally> operator()(const Piece& piece) const {
        const auto weighted = [&](auto weigh) {
            return shares_of(tally_pitch_classes(piece.notes(), weigh));
        };
        if (weight == "duration") return weighted([](const Note& note) { return length(note); });
        if (weight == "count") return weighted(once);
        const auto frame = [&](Tick tick) {
            return static_cast<std::int64_t>(100 * piece.seconds(tick));
        };
        return weighted([&](const Note& note) {
            return note.velocity * (frame(note.end) - frame(note.start));
        });
    }
};

} // namespace rostrum::metrics

ROSTRUM_PLUGINS(rostrum::metrics::PitchClassHistogram)
