#include "../common/citations.hpp"
#include "length_classes.hpp"
#include "options.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

struct NoteLengthTransitionMatrix : LengthClasses, OnsetGrouping, MatrixScaling {
    static constexpr About about{
        .name = "note_length_transition_matrix",
        .summary = "How often each note length (row) leads to each other (column).",
        .details = "The classes of note_length_histogram, between the top notes of consecutive "
                   "onset groups "
                   "within a track. Undefined without a transition." CITE_YANG_LERCH,
        .groups = "yang_lerch",
        .position = 9,
        .aspects = "rhythm"};

    static constexpr std::tuple params{fractions_of_param, rests_param, group_onsets_param,
                                       scale_param};

    Shape shape() const { return {labels(), labels()}; }

    std::optional<std::vector<double>> operator()(const Piece& piece) const {
        const LengthClassifier classify = classifier(piece);
        const std::size_t width = class_count();
        // A spare last row takes the step into each track's first note.
        std::vector<std::uint32_t> counts((width + 1) * width);
        for (const Track& track : piece.tracks()) {
            std::size_t previous = width;
            const auto step_to = [&](std::size_t next) {
                ++counts[std::exchange(previous, next) * width + next];
            };
            RestFinder silences(piece, track, classify);
            for_each_event(track, [&](const Note& note) {
                if (rests) silences.up_to(note, step_to);
                step_to(classify(note));
            });
        }
        return scaled({counts.data(), counts.data() + width * width}, width);
    }
};

} // namespace rostrum::metrics

ROSTRUM_PLUGINS(rostrum::metrics::NoteLengthTransitionMatrix)
