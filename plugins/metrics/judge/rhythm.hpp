#pragma once

#include "vocabulary.hpp"

namespace rostrum::judge {

struct RhythmicSuccession {
    static constexpr About about =
        viewpoint("judge_rhythmic_succession", "rhythm",
                  "Surprise at the ratio of each time between attacks "
                  "to the last, after the two ratios before.",
                  {complaints::odd_rhythm, complaints::plain_rhythm}, 0.1);
    /// Two classes to a doubling, from an eighth to eight times.
    static constexpr int ratios = 13;
    static constexpr Alphabet alphabet{ratios * ratios, ratios};

    void operator()(const Piece& piece, Events& events) const {
        const auto& attacks = piece.shared<Reduction>().attacks;
        std::uint32_t earlier = 0;
        std::uint32_t last = 0;
        for (std::size_t i = 1; i + 1 < attacks.size(); ++i) {
            const std::uint32_t ratio = std::min<std::uint32_t>(
                length_class(8.8F * attacks[i].gap / attacks[i - 1].gap), ratios - 1);
            if (i >= 3) events.add(earlier * ratios + last, ratio, attacks[i].where());
            earlier = std::exchange(last, ratio);
        }
    }
};

struct BarPlaces {
    static constexpr About about = metrical(
        viewpoint("judge_bar_places", "rhythm", "Surprise at the place of each attack in its bar.",
                  {complaints::odd_rhythm, complaints::plain_rhythm}, 0.1));
    static constexpr Alphabet alphabet{HeardMetre::kinds, HeardMetre::longest_bar};

    void operator()(const Piece& piece, Events& events) const {
        const auto& heard = piece.shared<Reduction>();
        for (const Attack& attack : heard.attacks)
            events.add(heard.metre.kind, attack.place, attack.where());
    }
};

/// Each note's length, given its place in the bar.
struct PlacedLengths {
    static constexpr Alphabet alphabet{HeardMetre::kinds * HeardMetre::longest_bar, length_classes};

    static void add(const Reduction& heard, std::span<const LineNote> line, Events& events) {
        for (std::size_t i = 0; i + 1 < line.size(); ++i)
            events.add(heard.metre.kind * HeardMetre::longest_bar + heard.attack_of(line[i]).place,
                       length_class(line[i].gap), [&] { return heard.where(line[i]); });
    }
};

struct MelodicRhythm : PlacedLengths {
    static constexpr About about =
        metrical(viewpoint("judge_melodic_rhythm", "rhythm",
                           "Surprise at each length in the top voice, given its place in the bar.",
                           {complaints::odd_rhythm, complaints::plain_rhythm}, 0.1));

    void operator()(const Piece& piece, Events& events) const {
        add(piece.shared<Reduction>(), piece.shared<Reduction>().skyline, events);
    }
};

struct LeadRhythm : PlacedLengths {
    static constexpr About about =
        metrical(viewpoint("judge_lead_rhythm", "ensemble",
                           "Surprise at each length in the tune's track, given its place in the "
                           "bar of the whole ensemble.",
                           {complaints::odd_rhythm, complaints::plain_rhythm}, 0.1));

    void operator()(const Piece& piece, Events& events) const {
        add(piece.shared<Reduction>(), piece.shared<Reduction>().lead, events);
    }
};

struct Steadiness {
    static constexpr About about =
        measure("judge_steadiness", "rhythm",
                "Share of the times between attacks that are as long as one of the two before.", "",
                0.03, lower, {complaints::plain_rhythm, complaints::odd_rhythm});

    std::optional<double> operator()(const Piece& piece) const {
        const auto& attacks = piece.shared<Reduction>().attacks;
        const auto is_like = [](float a, float b) { return std::abs(a - b) <= 0.13F * (a + b); };
        Mean share;
        for (std::size_t i = 2; i + 1 < attacks.size(); ++i) {
            const float gap = attacks[i].gap;
            share.add(is_like(gap, attacks[i - 1].gap) || is_like(gap, attacks[i - 2].gap) ? 1 : 0);
        }
        return share.value(4);
    }
};

struct Halting {
    static constexpr About about =
        measure("judge_halting", "rhythm",
                "The logarithm of the share of the time that passes in "
                "gaps of over six times the mean between attacks.",
                "doublings", 0.3, higher, {complaints::halting, complaints::breathless});

    std::optional<double> operator()(const Piece& piece) const {
        const auto& attacks = piece.shared<Reduction>().attacks;
        if (attacks.size() < 8) return std::nullopt;
        const auto steps = static_cast<double>(attacks.back().step - attacks.front().step);
        const double long_gap =
            std::max(6 * steps / static_cast<double>(attacks.size()), 4.0 * quarter);
        double halted = 0;
        for (const Attack& attack : std::span(attacks).first(attacks.size() - 1))
            halted += attack.gap > long_gap ? attack.gap : 0;
        return std::log2(0.05 + halted / steps);
    }
};

struct BeatClarity {
    static constexpr About about = metrical(measure(
        "judge_beat_clarity", "rhythm", "How far long notes and chords favour one steady beat.", "",
        0.03, lower, {complaints::heavy_pulse, complaints::no_pulse}));

    std::optional<double> operator()(const Piece& piece) const {
        const auto& heard = piece.shared<Reduction>();
        return heard.clock ? std::optional(std::sqrt(std::max(heard.metre.beat_clarity, 0.0F)))
                           : std::nullopt;
    }
};

struct BarClarity {
    static constexpr About about =
        metrical(measure("judge_bar_clarity", "rhythm",
                         "How far long notes and chords favour the same beats in every bar.", "",
                         0.03, lower, {complaints::heavy_pulse, complaints::no_pulse}));

    std::optional<double> operator()(const Piece& piece) const {
        const auto& heard = piece.shared<Reduction>();
        return heard.clock ? std::optional(std::sqrt(std::max(heard.metre.bar_clarity, 0.0F)))
                           : std::nullopt;
    }
};

struct DrumPattern {
    static constexpr About about =
        metrical(viewpoint("judge_drum_pattern", "rhythm",
                           "Surprise at the place of each drum hit in its bar, given its drum.",
                           {complaints::odd_drums, complaints::plain_drums}, 0.1));
    static constexpr Alphabet alphabet{HeardMetre::kinds * 4, HeardMetre::longest_bar};

    void operator()(const Piece& piece, Events& events) const {
        const auto& heard = piece.shared<Reduction>();
        for (const DrumHit& hit : heard.drums) {
            const bool is_kick = hit.key == 35 || hit.key == 36;
            const bool is_snare = hit.key >= 37 && hit.key <= 40;
            const bool is_hi_hat = hit.key == 42 || hit.key == 44 || hit.key == 46;
            events.add(heard.metre.kind * 4 + (is_kick     ? 1
                                               : is_snare  ? 2
                                               : is_hi_hat ? 3
                                                           : 0),
                       hit.place, hit.where());
        }
    }
};

struct DrumGroove {
    static constexpr About about =
        metrical(measure("judge_drum_groove", "rhythm",
                         "Share of drum hits that repeat a hit of one, two or four bars before.",
                         "", 0.03, lower, {complaints::plain_drums, complaints::odd_drums}));

    std::optional<double> operator()(const Piece& piece) const {
        const auto& heard = piece.shared<Reduction>();
        const auto order = [](const DrumHit& hit) { return hit.step * 128 + hit.key; };
        std::array<std::size_t, 3> earlier{};
        Mean share;
        for (const DrumHit& hit : heard.drums) {
            if (hit.step - heard.drums.front().step < heard.metre.bar_steps()) continue;
            bool repeats = false;
            for (std::size_t lag = 0; lag < earlier.size(); ++lag) {
                const std::int64_t wanted = order(hit) - (heard.metre.bar_steps() * 128 << lag);
                while (order(heard.drums[earlier[lag]]) < wanted) ++earlier[lag];
                repeats |= order(heard.drums[earlier[lag]]) == wanted;
            }
            share.add(repeats ? 1 : 0);
        }
        return share.value(8);
    }
};

} // namespace rostrum::judge
