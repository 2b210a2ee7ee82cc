#include "../common/citations.hpp"
#include "../common/tallies.hpp"
#include "length_classes.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

struct NoteLengthHistogram : LengthClasses {
    static constexpr About about{.name = "note_length_histogram",
                                 .summary = "Share of notes nearest to each of twelve lengths.",
                                 .details = "Plain, dotted and triplet lengths; a tie goes to the "
                                            "first listed. A rest is a silence of "
                                            "more than a thirty-second note within a track. "
                                            "Undefined without notes." CITE_YANG_LERCH,
                                 .groups = "yang_lerch",
                                 .position = 8,
                                 .aspects = "rhythm"};

    static constexpr std::tuple params{fractions_of_param, rests_param};

    Shape shape() const { return {{}, labels()}; }

    std::optional<std::vector<double>> operator()(const Piece& piece) const {
        const LengthClassifier classify = classifier(piece);
        std::array<std::int64_t, 24> counts{};
        for (const Note& note : piece.notes()) ++counts[classify(note)];
        for (const Track& track : rests ? piece.tracks() : std::span<const Track>()) {
            RestFinder(piece, track, classify).up_to(track.notes().back(), [&](std::size_t rest) {
                ++counts[rest];
            });
        }
        return shares_of(std::vector<double>(counts.data(), counts.data() + class_count()));
    }
};

} // namespace rostrum::metrics

ROSTRUM_PLUGINS(rostrum::metrics::NoteLengthHistogram)
