#pragma once

#include "vocabulary.hpp"

namespace rostrum::judge {

struct Sonorities {
    static constexpr About about =
        viewpoint("judge_sonorities", "harmony",
                  "Surprise at the pitch classes that sound over the "
                  "bass at each attack, given their number.",
                  {complaints::odd_harmony, complaints::plain_harmony}, 0.1);
    static constexpr Alphabet alphabet{4, 2048};

    void operator()(const Piece& piece, Events& events) const {
        const auto& attacks = piece.shared<Reduction>().attacks;
        if (std::ranges::all_of(attacks, std::has_single_bit<PitchClassSet>, &Attack::sounding))
            return;
        for (const Attack& attack : attacks)
            events.add(std::min(count_of(attack.sounding) - 1, 3),
                       relative_to(attack.sounding, attack.bass) >> 1U, attack.where());
    }
};

/// From -1 for a semitone to 1 for a fifth: how well two pitch classes so far apart sound together.
inline constexpr std::array<float, 12> consonance{1,     -1, -0.3F, 0.7F, 0.7F,  1,
                                                  -0.5F, 1,  0.7F,  0.7F, -0.3F, -1};

/// The mean consonance of pitch class 0 with the members of each set.
inline const std::array<float, 4096> consonance_with = [] {
    std::array<float, 4096> means{};
    for (unsigned set = 1; set < means.size(); ++set) {
        for (unsigned rest = set; rest != 0; rest &= rest - 1)
            means[set] += consonance[std::countr_zero(rest)] / static_cast<float>(count_of(set));
    }
    return means;
}();

struct Dissonance {
    static constexpr About about = measure(
        "judge_dissonance", "harmony",
        "Share of the sounding pairs of pitch classes that are a semitone apart, over time.", "",
        0.005, higher, {complaints::clashing, complaints::plain_harmony});

    std::optional<double> operator()(const Piece& piece) const {
        Mean clashes;
        for (const Attack& attack : piece.shared<Reduction>().attacks) {
            const int size = count_of(attack.sounding);
            const int pairs = size * (size - 1) / 2;
            if (pairs == 0) continue;
            clashes.add(count_of(attack.sounding & relative_to(attack.sounding, 1)) /
                            static_cast<double>(pairs),
                        std::min(attack.gap, 2.0F * quarter));
        }
        return clashes.value(4 * quarter);
    }
    static void find(const Piece& piece, Findings& findings) { find_clashes(piece, findings); }
};

/// The pitch classes that sound within each beat that has an attack.
struct Beats {
    struct Beat {
        PitchClassSet sounding;
        /// Those that sound at its first attack.
        PitchClassSet opening;
        bool is_downbeat;
        LocalKey key;
        Tick tick;
    };

    explicit Beats(const Piece& piece) {
        const auto& heard = piece.shared<Reduction>();
        const int length = heard.metre.beat_steps();
        std::int64_t end = 0;
        for (const Attack& attack : heard.attacks) {
            if (attack.step >= end) {
                all.push_back({0, attack.sounding, attack.place < length, attack.key, attack.tick});
                end = attack.step + length - attack.place % length;
            }
            all.back().sounding |= attack.sounding;
        }
    }

    std::vector<Beat> all;
};

struct KeyedSonorities {
    static constexpr About about =
        viewpoint("judge_keyed_sonorities", "harmony",
                  "Surprise at the scale degrees that sound within each beat, given their number.",
                  {complaints::odd_harmony, complaints::plain_harmony}, 0.1);
    static constexpr Alphabet alphabet{6, 4096};

    void operator()(const Piece& piece, Events& events) const {
        for (const auto& beat : piece.shared<Beats>().all)
            events.add(std::min(count_of(beat.sounding) - 1, 5),
                       relative_to(beat.sounding, beat.key.tonic + (beat.key.is_minor ? 3 : 0)),
                       Place(beat.tick, beat.tick));
    }
};

struct ChordProgressions {
    static constexpr About about =
        viewpoint("judge_chord_progressions", "harmony",
                  "Surprise at the triad of each beat, after the one before and given the beat.",
                  {complaints::odd_harmony, complaints::plain_harmony});
    static constexpr Alphabet alphabet{2 * 2 * 24, 24};

    /// For each set of scale degrees, the triad that has most of it: 2 * root, plus 1 if minor.
    static inline const std::array<std::uint8_t, 4096> triad_of = [] {
        // Of equal fits, the commoner root wins.
        constexpr std::array roots{0, 7, 5, 9, 2, 4, 10, 3, 8, 11, 1, 6};
        std::array<std::uint8_t, 4096> triads{};
        for (unsigned set = 0; set < triads.size(); ++set) {
            int best = -1;
            for (const int root : roots) {
                const std::uint32_t from_root = relative_to(static_cast<PitchClassSet>(set), root);
                for (const unsigned third : {4, 3}) {
                    const int fit = 2 * count_of(from_root & (0x81U | 1U << third)) +
                                    static_cast<int>(from_root & 1U);
                    if (fit > best) triads[set] = static_cast<std::uint8_t>(2 * root + 4 - third);
                    best = std::max(best, fit);
                }
            }
        }
        return triads;
    }();

    void operator()(const Piece& piece, Events& events) const {
        const auto& beats = piece.shared<Beats>().all;
        for (std::size_t i = 1; i < beats.size(); ++i) {
            const LocalKey key = beats[i].key;
            const auto triad = [&](const Beats::Beat& beat) {
                return triad_of[relative_to(
                    count_of(beat.opening) >= 3 ? beat.opening : beat.sounding, key.tonic)];
            };
            events.add((key.is_minor ? 48 : 0) + (beats[i].is_downbeat ? 24 : 0) +
                           triad(beats[i - 1]),
                       triad(beats[i]), Place(beats[i].tick, beats[i].tick));
        }
    }
};

struct BassMotion {
    static constexpr About about =
        viewpoint("judge_bass_motion", "harmony",
                  "Surprise at each scale degree of the lowest voice, after the two before.",
                  {complaints::odd_harmony, complaints::plain_harmony});
    static constexpr Alphabet alphabet{2 * 12 * 12, 12};

    void operator()(const Piece& piece, Events& events) const {
        const auto& attacks = piece.shared<Reduction>().attacks;
        int earlier = -1;
        int last = -1;
        for (const Attack& attack : attacks) {
            if (attack.bass == last || std::has_single_bit(attack.sounding)) continue;
            const LocalKey key = attack.key;
            if (earlier >= 0)
                events.add((key.is_minor ? 144 : 0) + key.degree_of(earlier) * 12 +
                               key.degree_of(last),
                           key.degree_of(attack.bass), attack.where());
            earlier = std::exchange(last, attack.bass);
        }
    }
};

struct KeyClarity {
    static constexpr About about =
        measure("judge_key_clarity", "harmony",
                "Correlation of each two bars with the profile of the key around them.", "", 0.02,
                lower, {complaints::plain_harmony, complaints::out_of_key});

    std::optional<double> operator()(const Piece& piece) const {
        Mean fit;
        for (const Attack& attack : piece.shared<Reduction>().attacks) fit.add(attack.key.fit);
        return fit.value();
    }
    static void find(const Piece& piece, Findings& findings) {
        find_notes_out_of_key(piece, findings);
    }
};

struct KeyDrift {
    static constexpr About about = measure(
        "judge_key_drift", "harmony",
        "Mean distance on the circle of fifths between the keys of passages eight bars apart.",
        "fifths", 0.1, higher, {complaints::out_of_key, complaints::plain_harmony});

    std::optional<double> operator()(const Piece& piece) const {
        const auto& keys = piece.shared<Reduction>().keys;
        const std::size_t lag = std::min<std::size_t>(4, keys.size() / 2);
        Mean distance;
        for (std::size_t i = lag; lag > 0 && i < keys.size(); ++i) {
            const int apart = std::abs(keys[i].fifths() - keys[i - lag].fifths());
            distance.add(std::min(apart, 12 - apart));
        }
        return distance.value();
    }
};

} // namespace rostrum::judge
