#include "../common/citations.hpp"
#include "options.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

struct PitchClassTransitionMatrix : MatrixScaling {
    static constexpr About about{
        .name = "pitch_class_transition_matrix",
        .summary = "How often each pitch class (row) leads to each other (column).",
        .details = "Within a track, every note of an onset group leads to every note of the next. "
                   "Undefined without a transition." CITE_YANG_LERCH,
        .groups = "yang_lerch",
        .position = 3,
        .aspects = "melody"};

    std::string successors = "next_onset";
    static constexpr std::tuple params{param(&PitchClassTransitionMatrix::successors, "successors",
                                             "A note leads to the next onset group, or to the "
                                             "notes that start within 50 ms of its end")
                                           .choices("next_onset,touching")
                                           .preset("mgeval", "touching"),
                                       scale_param};

    static Shape shape() { return {pitch_class_labels(), pitch_class_labels()}; }

    std::optional<std::vector<double>> operator()(const Piece& piece) const {
        Counts counts{};
        const bool touching = successors == "touching";
        for (const Track& track : piece.tracks()) {
            touching ? count_touching(piece, track, counts) : count_next_onsets(track, counts);
        }
        return scaled({counts.begin(), counts.end()}, 12);
    }

private:
    using Counts = std::array<std::int64_t, 144>;

    static void count_next_onsets(const Track& track, Counts& counts) {
        constexpr std::size_t large_chord = 24;
        std::span<const Note> from;
        for (const Onset& onset : track.onsets()) {
            const auto to = track.notes(onset);
            if (to.size() < large_chord) {
                for (const Note& next : to) {
                    for (const Note& note : from) ++counts[class_of(note) * 12 + class_of(next)];
                }
            } else { // whole rows, so that two clusters cost their sum and not their product
                std::array<std::int64_t, 12> row{};
                for (const Note& next : to) ++row[class_of(next)];
                for (const Note& note : from) {
                    for (std::size_t i = 0; i < 12; ++i) counts[class_of(note) * 12 + i] += row[i];
                }
            }
            from = to;
        }
    }

    static void count_touching(const Piece& piece, const Track& track, Counts& counts) {
        constexpr double reach = 0.05;
        std::array<std::vector<double>, 12> starts;
        for (const Note& note : track.notes())
            starts[class_of(note)].push_back(piece.seconds(note.start));
        for (const Note& note : track.notes()) {
            const double end = piece.seconds(note.end);
            const std::size_t row = class_of(note);
            for (std::size_t i = 0; i < 12; ++i) {
                const auto first = std::ranges::partition_point(
                    starts[i], [&](double at) { return end - at >= reach; });
                const auto last = std::ranges::partition_point(
                    starts[i], [&](double at) { return at - end < reach; });
                counts[row * 12 + i] += last - first;
            }
        }
    }
};

} // namespace rostrum::metrics

ROSTRUM_PLUGINS(rostrum::metrics::PitchClassTransitionMatrix)
