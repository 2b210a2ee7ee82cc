#include "../common/citations.hpp"
#include "../common/complaints.hpp"
#include "options.hpp"

#include <rostrum/metric.hpp>
#include <rostrum/music/onset_clock.hpp>

#include <bit>

namespace rostrum::metrics {

struct InterOnsetInterval : OnsetGrouping {
    static constexpr About about{.name = "inter_onset_interval",
                                 .summary = "Mean time from one onset to the next.",
                                 .details = "The tracks are pooled, then grouped into onsets. "
                                            "Undefined with under two." CITE_YANG_LERCH,
                                 .unit = "s",
                                 .groups = "yang_lerch",
                                 .position = 7,
                                 .aspects = "rhythm",
                                 .too_high = complaints::sparse,
                                 .too_low = complaints::busy};

    static constexpr std::tuple params{group_onsets_param};

    std::optional<double> operator()(const Piece& piece) const {
        if (piece.notes().empty()) return std::nullopt;
        const bool is_dense = std::cmp_less(piece.end() / 512, piece.notes().size());
        if (group_onsets && piece.tracks().size() > 1 && is_dense) return without_merging(piece);
        const auto onsets = piece.pooled().onsets();
        if (group_onsets)
            return ratio(onsets.back().seconds - onsets.front().seconds, onsets.size() - 1);
        const auto notes = piece.pooled().notes();
        return ratio(piece.seconds(notes.back().start) - piece.seconds(notes.front().start),
                     notes.size() - 1);
    }

private:
    /// Only the onsets' times matter here, and a bit for each tick sorts those faster than a merge.
    static std::optional<double> without_merging(const Piece& piece) {
        std::vector<std::uint64_t> starts(static_cast<std::size_t>(piece.end()) / 64 + 1);
        for (const Note& note : piece.notes()) {
            const auto tick = static_cast<std::size_t>(note.start);
            starts[tick / 64] |= std::uint64_t{1} << (tick % 64);
        }
        std::vector<std::size_t> used(starts.size());
        std::size_t used_count = 0;
        for (std::size_t word = 0; word < starts.size(); ++word) {
            used[used_count] = word;
            used_count += starts[word] != 0 ? 1 : 0;
        }

        const auto first_tick_in = [&](std::size_t word) {
            return static_cast<Tick>(word * 64) + std::countr_zero(starts[word]);
        };
        const Tick first = first_tick_in(used[0]);
        OnsetClock clock(piece, first);
        std::size_t groups = 0;
        for (const std::size_t word : std::span(used).first(used_count)) {
            for (; starts[word] != 0; starts[word] &= starts[word] - 1)
                groups += clock.opens_group(first_tick_in(word)) ? 1 : 0;
        }
        return ratio(clock.group_seconds() - piece.seconds(first), groups - 1);
    }
};

} // namespace rostrum::metrics

ROSTRUM_PLUGINS(rostrum::metrics::InterOnsetInterval)
