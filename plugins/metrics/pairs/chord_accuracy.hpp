#pragma once

#include "../common/citations.hpp"
#include "../common/tallies.hpp"
#include "progression.hpp"

#include <rostrum/pair_metric.hpp>

namespace rostrum::metrics {

struct ChordAccuracy {
    static constexpr About about{
        .name = "chord_accuracy",
        .summary = "Share of the time in which the output has the target's chord.",
        .details =
            "Chords are major, minor or diminished triads, read from the notes for each half bar, "
            "or for each chord of a piece in block chords. The time runs from the target's first "
            "chord to its last, without what is silent in both." CITE_MIR_EVAL,
        .groups = "pairs",
        .position = 7};

    std::string level = "triads";
    static constexpr std::tuple params{
        param(&ChordAccuracy::level, "level", "What must agree.").choices("triads,root")};

    std::optional<double> operator()(const Pair& pair) const {
        const auto& reader = pair.shared<ChordReader>();
        const Progression wanted = reader.read(pair.target());
        if (wanted.empty()) return std::nullopt;
        const Progression played = reader.read(pair.shared<CommonTime>().on_bars());
        const ChordSpan extent{wanted.front().start, wanted.back().end, {}};
        double either = 0;
        for (const Progression* chords : {&played, &wanted}) {
            for (const ChordSpan& span : *chords)
                either += static_cast<double>(overlap(span, extent));
        }
        const bool by_root = level == "root";
        double right = 0;
        for_each_overlap(played, wanted, [&](const ChordSpan& a, const ChordSpan& b, double ticks) {
            either -= ticks;
            if (by_root ? a.chord.root == b.chord.root : a.chord == b.chord) right += ticks;
        });
        return ratio(right, either);
    }
};

} // namespace rostrum::metrics
