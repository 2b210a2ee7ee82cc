#pragma once

#include "../common/tallies.hpp"

#include <rostrum/music/top_line.hpp>
#include <rostrum/pair_metric.hpp>

namespace rostrum::metrics {

/// The Levenshtein distance between the pitches of two lines. It fills the usual table 64 rows at a
/// time, as bits that say where a cell is one more or one less than its neighbour.
inline std::int64_t edit_distance(std::span<const Note> rows, std::span<const Note> columns) {
    constexpr std::size_t word = 64;
    // How each cell of the last row that was filled differs from the one to its left.
    std::vector<int> steps(columns.size(), 1);
    for (std::size_t first = 0; first < rows.size(); first += word) {
        const std::size_t height = std::min(word, rows.size() - first);
        std::array<std::uint64_t, 128> rows_with{};
        for (std::size_t i = 0; i < height; ++i)
            rows_with[rows[first + i].pitch] |= std::uint64_t{1} << i;
        std::uint64_t rises = UINT64_MAX;
        std::uint64_t falls = 0;
        for (std::size_t column = 0; column < columns.size(); ++column) {
            const std::uint64_t gains_above = steps[column] > 0 ? 1 : 0;
            const std::uint64_t loses_above = steps[column] < 0 ? 1 : 0;
            const std::uint64_t equal = rows_with[columns[column].pitch] | loses_above;
            const std::uint64_t level = (((equal & rises) + rises) ^ rises) | equal | falls;
            const std::uint64_t gains = falls | ~(level | rises);
            const std::uint64_t loses = rises & level;
            steps[column] = static_cast<int>(gains >> (height - 1) & 1U) -
                            static_cast<int>(loses >> (height - 1) & 1U);
            const std::uint64_t gains_below = gains << 1U | gains_above;
            rises = (loses << 1U | loses_above) | ~(level | gains_below);
            falls = gains_below & level;
        }
    }
    return std::accumulate(steps.begin(), steps.end(), std::int64_t{std::ssize(rows)});
}

struct MelodicEditDistance {
    static constexpr About about{
        .name = "melodic_edit_distance",
        .summary =
            "Share of the melody's notes that must change to give the target's. Lower is better.",
        .details =
            "The fewest insertions, deletions and substitutions that turn the pitches of one top "
            "line into those of the other, over the length of the longer. Rhythm plays no part. An "
            "output of one track meets the target's melody or the top line of all its tracks, "
            "whichever is nearer. It "
            "is the uniform Levenshtein distance, as RapidFuzz's manual defines it.",
        .groups = "pairs",
        .position = 10};
    static constexpr Better better = Better::lower;

    struct Melody {
        explicit Melody(const Piece& piece) {
            if (const Track* track = melody_track(piece)) notes = top_line(*track);
        }
        std::vector<Note> notes;
    };

    std::optional<double> operator()(const Piece& output, const Piece& target) const {
        const std::vector<Note>& played = output.shared<Melody>().notes;
        const auto distance_to = [&](std::span<const Note> wanted) {
            return ratio(edit_distance(played, wanted), std::max(played.size(), wanted.size()));
        };
        if (target.notes().empty()) return std::nullopt;
        const auto distance = distance_to(target.shared<Melody>().notes);
        // An output of one track may be the melody, or all the tracks merged.
        if (output.tracks().size() != 1 || target.tracks().size() == 1) return distance;
        return std::min(distance, distance_to(top_line(target.pooled())));
    }
};

} // namespace rostrum::metrics
