#pragma once

#include "vocabulary.hpp"

namespace rostrum::judge {

inline void add_intervals(const Reduction& heard, std::span<const LineNote> line, Events& events) {
    std::uint32_t before = interval_class(0);
    for (std::size_t i = 1; i < line.size(); ++i) {
        if (line[i].pitch == line[i - 1].pitch) continue;
        const std::uint32_t interval = interval_class(line[i].pitch - line[i - 1].pitch);
        events.add(std::exchange(before, interval), interval, [&] { return heard.where(line[i]); });
    }
}

struct MelodicIntervals {
    static constexpr About about =
        viewpoint("judge_melodic_intervals", "melody",
                  "Surprise at each interval of the top voice, after the one before.",
                  {complaints::odd_melody, complaints::plain_melody});
    static constexpr Alphabet alphabet{interval_classes, interval_classes};

    void operator()(const Piece& piece, Events& events) const {
        const auto& heard = piece.shared<Reduction>();
        add_intervals(heard, heard.skyline, events);
    }
    static void find(const Piece& piece, Findings& findings) { find_wide_leaps(piece, findings); }
};

struct LeadIntervals {
    static constexpr About about =
        viewpoint("judge_lead_intervals", "melody",
                  "The same surprise at intervals, for the track that has the tune.",
                  {complaints::odd_melody, complaints::plain_melody}, 0.1);
    static constexpr Alphabet alphabet{interval_classes, interval_classes};

    void operator()(const Piece& piece, Events& events) const {
        const auto& heard = piece.shared<Reduction>();
        add_intervals(heard, heard.lead, events);
    }
};

struct ScaleDegrees {
    static constexpr About about =
        viewpoint("judge_scale_degrees", "melody",
                  "Surprise at each scale degree of the top voice, after the two before.",
                  {complaints::odd_melody, complaints::plain_melody});
    static constexpr Alphabet alphabet{2 * 12 * 12, 12};

    void operator()(const Piece& piece, Events& events) const {
        const auto& heard = piece.shared<Reduction>();
        const auto& line = heard.skyline;
        for (std::size_t i = 2; i < line.size(); ++i) {
            const LocalKey key = heard.attack_of(line[i]).key;
            events.add((key.is_minor ? 144 : 0) + key.degree_of(line[i - 2].pitch) * 12 +
                           key.degree_of(line[i - 1].pitch),
                       key.degree_of(line[i].pitch), [&] { return heard.where(line[i]); });
        }
    }
};

struct StressedDegrees {
    static constexpr About about =
        viewpoint("judge_stressed_degrees", "melody",
                  "Surprise at each scale degree of the top voice, given its length and its beat.",
                  {complaints::odd_melody, complaints::plain_melody});
    static constexpr Alphabet alphabet{2 * HeardMetre::strengths * length_classes, 12};

    void operator()(const Piece& piece, Events& events) const {
        const auto& heard = piece.shared<Reduction>();
        for (const LineNote& note : heard.skyline) {
            const LocalKey key = heard.attack_of(note).key;
            const int stress = 2 * heard.strength_of(note) + (key.is_minor ? 1 : 0);
            events.add(stress * length_classes + length_class(note.gap), key.degree_of(note.pitch),
                       [&] { return heard.where(note); });
        }
    }
};

struct Monotony {
    static constexpr About about =
        measure("judge_monotony", "melody",
                "The logarithm of the attacks that pass for each change of their top pitch.",
                "doublings", 0.3, higher, {complaints::monotonous, complaints::restless});

    std::optional<double> operator()(const Piece& piece) const {
        const auto& attacks = piece.shared<Reduction>().attacks;
        if (attacks.empty()) return std::nullopt;
        double changes = 1;
        for (std::size_t i = 1; i < attacks.size(); ++i)
            changes += attacks[i].top != attacks[i - 1].top ? 1 : 0;
        return std::log2(static_cast<double>(attacks.size()) / changes);
    }
    static void find(const Piece& piece, Findings& findings) {
        find_repeated_notes(piece, findings);
    }
};

struct MelodicGestures {
    static constexpr About about = viewpoint("judge_melodic_gestures", "melody",
                                             "Surprise at each interval of the top voice, given "
                                             "the lengths and beats of its two notes.",
                                             {complaints::odd_melody, complaints::plain_melody});
    static constexpr Alphabet alphabet{3 * 3 * HeardMetre::strengths, interval_classes};

    void operator()(const Piece& piece, Events& events) const {
        const auto& heard = piece.shared<Reduction>();
        const auto& line = heard.skyline;
        const auto compare = [](auto a, auto b) { return (a < b ? 0 : 1) + (b < a ? 1 : 0); };
        for (std::size_t i = 1; i < line.size(); ++i) {
            const int lengthens = compare(length_class(line[i].gap), length_class(line[i - 1].gap));
            const int rises = compare(heard.strength_of(line[i]), heard.strength_of(line[i - 1]));
            events.add((heard.strength_of(line[i]) * 3 + rises) * 3 + lengthens,
                       interval_class(line[i].pitch - line[i - 1].pitch),
                       [&] { return heard.where(line[i]); });
        }
    }
};

} // namespace rostrum::judge
