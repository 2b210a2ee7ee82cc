#pragma once

#include "vocabulary.hpp"

namespace rostrum::judge {

struct Unevenness {
    static constexpr About about =
        measure("judge_unevenness", "expression",
                "The logarithm of the mean change of velocity within a track, at the distance of "
                "one to four onsets at which it is least.",
                "doublings", 0.3, higher, {complaints::uneven, complaints::flat});

    std::optional<double> operator()(const Piece& piece) const {
        Mean change;
        for (const Track& track : piece.all_tracks()) {
            std::array<int, 4> earlier{};
            std::array<std::int64_t, 4> sums{};
            const auto onsets = track.onsets();
            for (std::size_t i = 0; i < onsets.size(); ++i) {
                const int velocity = track.top(onsets[i]).velocity;
                for (std::size_t lag = 0; i >= 4 && lag < 4; ++lag)
                    sums[lag] += std::abs(velocity - earlier[lag]);
                earlier = {velocity, earlier[0], earlier[1], earlier[2]};
            }
            const double count = static_cast<double>(onsets.size()) - 4;
            if (count > 0) change.add(static_cast<double>(std::ranges::min(sums)) / count, count);
        }
        const auto mean = change.value(4);
        // Nobody hears changes of less than four, as a sequencer's "humanise" makes them.
        return mean ? std::optional(std::log2(6 + std::max(*mean, 4.0))) : std::nullopt;
    }
    static void find(const Piece& piece, Findings& findings) {
        find_odd_velocities(piece, findings);
    }
};

struct DynamicShape {
    static constexpr About about = measure(
        "judge_dynamic_shape", "expression",
        "How far the loudness of a track's groups of eight onsets varies, beyond what noise gives.",
        "doublings", 0.4, either, {complaints::uneven, complaints::flat});

    std::optional<double> operator()(const Piece& piece) const {
        constexpr std::size_t half = 4;
        Mean variance;
        for (const Track& track : piece.tracks()) {
            const auto onsets = track.onsets();
            Mean level;
            Mean product;
            for (std::size_t first = 0; first + 2 * half <= onsets.size(); first += 2 * half) {
                // The halves of a group share its loudness and not its noise.
                std::array<int, 2> sums{};
                for (std::size_t i = 0; i < 2 * half; ++i)
                    sums[i / half] += track.top(onsets[first + i]).velocity;
                level.add((sums[0] + sums[1]) / (2.0 * half));
                product.add(sums[0] * sums[1] / static_cast<double>(half * half));
            }
            if (const auto mean = level.value(2))
                variance.add(*product.value() - *mean * *mean, static_cast<double>(onsets.size()));
        }
        const auto mean = variance.value();
        return mean ? std::optional(std::log2(6 + std::sqrt(std::max(*mean, 0.0)))) : std::nullopt;
    }
};

struct Looseness {
    static constexpr About about =
        measure("judge_looseness", "expression",
                "Mean distance of an attack from the nearest sixteenth or triplet.", "ms", 5,
                higher, {complaints::loose, complaints::mechanical});

    std::optional<double> operator()(const Piece& piece) const {
        const auto& heard = piece.shared<Reduction>();
        if (heard.attacks.empty()) return std::nullopt;
        return 1000 * heard.looseness * heard.clock->seconds_per_step();
    }
    static void find(const Piece& piece, Findings& findings) {
        find_notes_off_the_beat(piece, findings);
    }
};

struct Lurching {
    static constexpr About about =
        measure("judge_lurching", "expression",
                "How far the tempo map rises and falls in a quarter, on average.", "doublings",
                0.05, higher, {complaints::lurching, complaints::mechanical});

    std::optional<double> operator()(const Piece& piece) const {
        if (piece.all_notes().empty()) return std::nullopt;
        const auto tempos = piece.tempos();
        double change = 0;
        for (std::size_t i = 1; i < tempos.size() && tempos[i].tick < piece.end(); ++i)
            change += std::min(std::abs(std::log2(tempos[i].seconds_per_quarter /
                                                  tempos[i - 1].seconds_per_quarter)),
                               1.0);
        return change / std::max(piece.quarters(piece.end()), 16.0);
    }
};

struct Articulation {
    static constexpr About about =
        measure("judge_articulation", "expression",
                "Share of the time to its next note for which a note of the top voice sounds.", "",
                0.1, lower, {complaints::hanging, complaints::clipped});

    std::optional<double> operator()(const Piece& piece) const {
        Mean share;
        for (const LineNote& note : piece.shared<Reduction>().skyline) {
            if (note.gap > 0) share.add(std::min(note.length / note.gap, 1.0F));
        }
        return share.value(4);
    }
    static void find(const Piece& piece, Findings& findings) { find_odd_lengths(piece, findings); }
};

} // namespace rostrum::judge
