#include "../common/citations.hpp"
#include "options.hpp"

#include <rostrum/metric.hpp>

#include <ranges>

namespace rostrum::metrics {

struct PitchClassTransitionMatrix : MatrixScaling {
    static constexpr About about{
        .name = "pitch_class_transition_matrix",
        .summary = "How often each pitch class (row) leads to each other (column).",
        .details = "Within a track, every note of an onset group leads to every note of the next. "
                   "Undefined without a transition." CITE_YANG_LERCH,
        .groups = "yang_lerch",
        .position = 3,
        .aspects = "pitch"};

    std::string successors = "next_onset";
    static constexpr std::tuple params{param(&PitchClassTransitionMatrix::successors, "successors",
                                             "A note leads to the next onset group, or to the "
                                             "notes that start within 50 ms of its end")
                                           .choices("next_onset,touching")
                                           .preset("mgeval", "touching"),
                                       scale_param};

    static Shape shape() { return {pitch_class_labels(), pitch_class_labels()}; }

    std::optional<std::vector<double>> operator()(const Piece& piece) const {
        std::vector<double> counts(144);
        const bool touching = successors == "touching";
        for (const Track& track : piece.tracks()) {
            touching ? count_touching(piece, track, counts) : count_next_onsets(track, counts);
        }
        return scaled(std::move(counts), 12);
    }

private:
    /// Adds whole rows, so that two large chords cost their sum and not their product.
    static void count_next_onsets(const Track& track, std::span<double> counts) {
        static constexpr auto alone = [] {
            std::array<PitchClassTally, 12> rows{};
            for (std::size_t i = 0; i < 12; ++i) rows[i][i] = 1;
            return rows;
        }();
        PitchClassTally following{};
        for (const Onset& onset : std::views::reverse(track.onsets())) {
            PitchClassTally own{};
            for (const Note& note : track.notes(onset)) {
                const std::size_t row = note.pitch % 12U;
                for (std::size_t i = 0; i < 12; ++i) counts[row * 12 + i] += following[i];
                for (std::size_t i = 0; i < 12; ++i) own[i] += alone[row][i];
            }
            following = own;
        }
    }

    static void count_touching(const Piece& piece, const Track& track, std::span<double> counts) {
        constexpr double reach = 0.05;
        std::array<std::vector<double>, 12> starts;
        for (const Note& note : track.notes())
            starts[note.pitch % 12U].push_back(piece.seconds(note.start));
        for (const Note& note : track.notes()) {
            const double end = piece.seconds(note.end);
            const std::size_t row = note.pitch % 12U;
            for (std::size_t i = 0; i < 12; ++i) {
                const auto first = std::ranges::partition_point(
                    starts[i], [&](double at) { return end - at >= reach; });
                const auto last = std::ranges::partition_point(
                    starts[i], [&](double at) { return at - end < reach; });
                counts[row * 12 + i] += static_cast<double>(last - first);
            }
        }
    }
};

} // namespace rostrum::metrics

ROSTRUM_PLUGINS(rostrum::metrics::PitchClassTransitionMatrix)
