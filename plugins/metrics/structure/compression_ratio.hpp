#pragma once

#include "../common/complaints.hpp"
#include "../common/tallies.hpp"
#include "melodic_steps.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

/// How many phrases LZ77 cuts the steps into: each is the longest copy of earlier steps, or one new
/// step.
inline std::size_t count_phrases(std::span<const MelodicStep> steps) {
    constexpr std::size_t window = 4096; // it keeps the time linear
    constexpr std::size_t none = SIZE_MAX;
    // Chains of the earlier places whose step has the same hash, latest first.
    std::array<std::size_t, 509> latest{};
    latest.fill(none);
    std::vector<std::size_t> earlier(steps.size());
    for (std::size_t i = 0; i < steps.size(); ++i)
        earlier[i] = std::exchange(latest[steps[i] % latest.size()], i);

    std::size_t phrases = 0;
    for (std::size_t at = 0; at < steps.size(); ++phrases) {
        const auto rest = steps.subspan(at);
        std::size_t longest = 1;
        for (std::size_t from = earlier[at];
             from != none && at - from <= window && longest < rest.size(); from = earlier[from]) {
            if (steps[from + longest] != rest[longest]) continue;
            const auto copied = std::ranges::mismatch(rest, steps.subspan(from)).in1 - rest.begin();
            longest = std::max(longest, static_cast<std::size_t>(copied));
        }
        at += longest;
    }
    return phrases;
}

struct CompressionRatio {
    static constexpr About about{
        .name = "compression_ratio",
        .summary = "How far repetition shortens the piece.",
        .details = "Melodic steps divided by LZ77 phrases, both summed over the tracks' top lines. "
                   "A step is an "
                   "interval and its time in sixteenths, so a transposed repeat counts. 1 means "
                   "that nothing "
                   "repeats. Undefined without a step. After Ziv and Lempel, 1977.",
        .groups = "structure",
        .position = 8,
        .aspects = "form",
        .counts_bars = true,
        .too_high = complaints::repetitive,
        .too_low = complaints::no_repeats};

    std::optional<double> operator()(const Piece& piece) const {
        const StepGrid grid(piece);
        std::size_t count = 0;
        std::size_t phrases = 0;
        for (const Track& track : piece.tracks()) {
            const auto steps = melodic_steps(track, grid);
            count += steps.size();
            phrases += count_phrases(steps);
        }
        return ratio(count, phrases);
    }
};

} // namespace rostrum::metrics
