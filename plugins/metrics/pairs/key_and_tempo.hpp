#pragma once

#include "../common/citations.hpp"

#include <rostrum/music/key.hpp>
#include <rostrum/pair_metric.hpp>

namespace rostrum::metrics {

struct KeyMatch {
    static constexpr About about{
        .name = "key_match",
        .summary = "Whether the output is in the target's key.",
        .details =
            "1 for the same key and otherwise 0. Keys are found from the notes." CITE_MIR_EVAL,
        .groups = "pairs",
        .position = 11};

    bool weighted = false;
    static constexpr std::tuple params{param(
        &KeyMatch::weighted, "weighted",
        "Give 0.5 for the key a fifth above, 0.3 for the relative and 0.2 for the parallel key.")};

    std::optional<double> operator()(const Piece& output, const Piece& target) const {
        const auto played = find_key(output.notes());
        const auto wanted = find_key(target.notes());
        if (!wanted) return std::nullopt;
        if (played == wanted) return 1;
        if (!played || !weighted) return 0;
        if (played->is_minor == wanted->is_minor)
            return played->tonic == (wanted->tonic + 7) % 12 ? 0.5 : 0;
        if (played->relative_major() == wanted->relative_major()) return 0.3;
        return played->tonic == wanted->tonic ? 0.2 : 0;
    }
};

struct TempoMatch {
    static constexpr About about{
        .name = "tempo_match",
        .summary = "Whether the output has the target's tempo.",
        .details = "1 if |output - target| / target is within the tolerance, and otherwise 0. A "
                   "piece's tempo is its quarters over its seconds, from its first note to the end "
                   "of its last." CITE_MIR_EVAL,
        .groups = "pairs",
        .position = 12};

    double tolerance = 0.08;
    static constexpr std::tuple params{
        param(&TempoMatch::tolerance, "tolerance", "As a share of the target's tempo.")
            .range(0, 1)};

    static double tempo_of(const Piece& piece) {
        const auto notes = piece.pooled().notes();
        const Tick start = notes.front().start;
        const Tick end = std::max(start + 1, std::ranges::max(notes, {}, &Note::end).end);
        return piece.quarters(end - start) / (piece.seconds(end) - piece.seconds(start));
    }

    std::optional<double> operator()(const Piece& output, const Piece& target) const {
        if (target.notes().empty()) return std::nullopt;
        if (output.notes().empty()) return 0;
        // MIDI rounds a tempo to whole microseconds.
        constexpr double rounding = 1e-5;
        return std::abs(tempo_of(output) / tempo_of(target) - 1) <= tolerance + rounding ? 1 : 0;
    }
};

} // namespace rostrum::metrics
