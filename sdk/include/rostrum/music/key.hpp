#pragma once

#include <rostrum/music/tally.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>

namespace rostrum {

inline constexpr std::array<const char*, 12> pitch_class_names{"C",  "C#", "D",  "D#", "E",  "F",
                                                               "F#", "G",  "G#", "A",  "A#", "B"};

struct Key {
    int tonic = 0; ///< A pitch class, with C as 0.
    bool is_minor = false;

    /// The tonic of the major key with the same signature.
    int relative_major() const { return is_minor ? (tonic + 3) % 12 : tonic; }
    bool operator==(const Key&) const = default;
};

inline Key key_of(const KeySignature& signature) {
    const int major = (signature.sharps * 7 % 12 + 12) % 12;
    return {signature.is_minor ? (major + 9) % 12 : major, signature.is_minor != 0};
}

/// The shorter way from one pitch class to another: -6 to 5 semitones.
inline int shift_between(int from, int to) {
    return ((to - from) % 12 + 18) % 12 - 6;
}

/// The Kostka-Payne profiles of the major and the minor key, from the tonic up (Temperley, 2007).
inline constexpr std::array<std::array<double, 12>, 2> key_profiles{
    {{.748, .060, .488, .082, .670, .460, .096, .715, .104, .366, .057, .400},
     {.712, .084, .474, .618, .049, .460, .105, .747, .404, .067, .133, .330}}};

/// The key that the notes suggest, since signatures are often missing or false: the best
/// correlation of pitch-class durations with `key_profiles`.
inline std::optional<Key> find_key(std::span<const Note> notes) {
    if (notes.empty()) return std::nullopt;
    // The minor profile weighs the fifth above the tonic, and would hear a lone C in F minor.
    const int first = notes.front().pitch % 12;
    if (std::ranges::all_of(notes, [first](const Note& note) { return note.pitch % 12 == first; }))
        return Key{first, false};
    const PitchClassTally weights = tally_pitch_classes(notes, length);
    Key best;
    double best_fit = -HUGE_VAL;
    for (const bool is_minor : {false, true}) {
        const auto& profile = key_profiles[is_minor ? 1 : 0];
        const double mean = std::accumulate(profile.begin(), profile.end(), 0.0) / 12;
        double spread = 0;
        for (const double share : profile) spread += (share - mean) * (share - mean);
        for (int tonic = 0; tonic < 12; ++tonic) {
            double fit = 0;
            for (int degree = 0; degree < 12; ++degree)
                fit += (profile[degree] - mean) * weights[(tonic + degree) % 12];
            fit /= std::sqrt(spread);
            if (fit > best_fit) {
                best = {tonic, is_minor};
                best_fit = fit;
            }
        }
    }
    return best;
}

} // namespace rostrum
