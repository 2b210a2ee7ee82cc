#pragma once

#include "../common/citations.hpp"
#include "../common/complaints.hpp"
#include "../common/step_grid.hpp"
#include "../common/tallies.hpp"

#include <bit>
#include <rostrum/metric.hpp>

namespace rostrum::metrics {

/// A bar as the set of its (position, pitch class) onsets.
class BarPrint {
public:
    explicit BarPrint(std::span<const Placed> notes) {
        for (const Placed& note : notes) {
            const auto position =
                static_cast<unsigned>(note.step * 16 / std::max(note.steps_in_bar, 16));
            const unsigned bit = position * 12 + class_of(note);
            words_[bit / 64] |= std::uint64_t{1} << (bit % 64);
        }
        size_ = shared_with(*this);
    }

    /// Dice's coefficient: 1 for equal bars, 0 for bars that share no onset.
    double similarity(const BarPrint& other) const {
        return 2.0 * shared_with(other) / (size_ + other.size_);
    }

private:
    int shared_with(const BarPrint& other) const {
        int count = 0;
        for (std::size_t i = 0; i < words_.size(); ++i)
            count += std::popcount(words_[i] & other.words_[i]);
        return count;
    }

    std::array<std::uint64_t, 3> words_{};
    int size_ = 0;
};

/// The mean over passages of `span` bars of each one's similarity to its best repeat.
/// It walks the diagonals of the bar self-similarity matrix, one at a time.
inline std::optional<double> structureness(const Piece& piece, std::size_t span) {
    constexpr std::size_t farthest_repeat = 128; // in bars; it keeps the time linear
    const auto notes = StepGrid(piece).place_notes();
    std::vector<BarPrint> bars;
    for (const auto& bar : split_bars(notes)) bars.emplace_back(bar);

    constexpr double no_repeat = -1;
    std::vector<double> best(bars.size(), no_repeat);
    std::vector<double> running(bars.size() + 1);
    for (std::size_t lag = span; lag <= farthest_repeat && lag + span <= bars.size(); ++lag) {
        const std::size_t pairs = bars.size() - lag;
        for (std::size_t i = 0; i < pairs; ++i)
            running[i + 1] = running[i] + bars[i].similarity(bars[i + lag]);
        for (const std::size_t side : {std::size_t{0}, lag}) {
            for (std::size_t i = 0; i + span <= pairs; ++i) {
                best[i + side] = std::max(best[i + side], running[i + span] - running[i]);
            }
        }
    }
    std::erase(best, no_repeat);
    return ratio(sum(best), best.size() * span);
}

inline constexpr const char* structureness_details =
    "For each passage, the mean bar-by-bar similarity to the most alike other passage that does "
    "not overlap it and "
    "lies within 128 bars; then the mean over passages. Bars are alike by Dice's coefficient over "
    "their (position, "
    "pitch class) onsets. Undefined for a piece shorter than two passages. "
    "After" CITE_JAZZ_TRANSFORMER;

struct StructurenessShort {
    static constexpr About about{.name = "structureness_short",
                                 .summary = "How closely two-bar passages recur.",
                                 .details = structureness_details,
                                 .groups = "structure",
                                 .position = 5,
                                 .aspects = "form",
                                 .counts_bars = true,
                                 .too_high = complaints::repetitive,
                                 .too_low = complaints::no_repeats};

    std::optional<double> operator()(const Piece& piece) const { return structureness(piece, 2); }
};

struct StructurenessMiddle {
    static constexpr About about{.name = "structureness_middle",
                                 .summary = "How closely four-bar passages recur.",
                                 .details = structureness_details,
                                 .groups = "structure",
                                 .position = 6,
                                 .aspects = "form",
                                 .counts_bars = true,
                                 .too_high = complaints::repetitive,
                                 .too_low = complaints::no_repeats};

    std::optional<double> operator()(const Piece& piece) const { return structureness(piece, 4); }
};

struct StructurenessLong {
    static constexpr About about{.name = "structureness_long",
                                 .summary = "How closely eight-bar passages recur.",
                                 .details = structureness_details,
                                 .groups = "structure",
                                 .position = 7,
                                 .aspects = "form",
                                 .counts_bars = true,
                                 .too_high = complaints::repetitive,
                                 .too_low = complaints::no_repeats};

    std::optional<double> operator()(const Piece& piece) const { return structureness(piece, 8); }
};

} // namespace rostrum::metrics
