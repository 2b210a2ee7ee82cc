#pragma once

#include "../common/citations.hpp"
#include "../common/tallies.hpp"
#include "../common/tonal_space.hpp"
#include "harmonisation.hpp"

#include <rostrum/pair_metric.hpp>

namespace rostrum::metrics {

inline Centroid centroid_of(int pitch) {
    static const Eigen::Matrix<double, 6, 12> places = place_pitch_classes();
    return places.col(pitch % 12);
}

inline Centroid centroid_of(const Chord& chord) {
    Centroid total = Centroid::Zero();
    for (const int interval : chord.intervals()) total += centroid_of(chord.root + interval);
    return total / static_cast<double>(chord.intervals().size());
}

/// The ticks for which each chord sounds.
inline std::array<Tick, Chord::kinds> chord_histogram(const Pair& pair) {
    std::array<Tick, Chord::kinds> ticks{};
    for (const auto& [start, end, chord] : pair.shared<Harmonisation>().chords)
        ticks[chord.index()] += end - start;
    return ticks;
}

/// The mean of `measure(pitch, chord)` over the time in which the melody sounds against a chord.
template <class Measure>
std::optional<double> mean_against_chords(const Pair& pair, Measure measure) {
    const auto& [melody, chords] = pair.shared<Harmonisation>();
    double total = 0;
    double time = 0;
    for_each_overlap(melody, chords, [&](const Note& note, const ChordSpan& span, double ticks) {
        total += ticks * measure(note.pitch, span.chord);
        time += ticks;
    });
    return ratio(total, time);
}

struct ChordHistogramEntropy {
    static constexpr About about{
        .name = "chord_histogram_entropy",
        .summary = "How evenly the harmony uses its chords.",
        .details = "CHE: -sum p ln p, where p is a triad's share of the time." CITE_HARMONISATION,
        .unit = "nats",
        .groups = "harmonisation",
        .position = 20};
    static constexpr Better better = Better::neither;

    std::optional<double> operator()(const Pair& pair) const {
        const auto bits = entropy_of(chord_histogram(pair));
        return bits ? std::optional(*bits * std::numbers::ln2) : std::nullopt;
    }
};

struct ChordCoverage {
    static constexpr About about{.name = "chord_coverage",
                                 .summary = "How many different chords the harmony uses.",
                                 .details =
                                     "CC: the number of triads that occur." CITE_HARMONISATION,
                                 .unit = "chords",
                                 .groups = "harmonisation",
                                 .position = 21};
    static constexpr Better better = Better::neither;

    std::optional<double> operator()(const Pair& pair) const {
        const auto used = Chord::kinds - std::ranges::count(chord_histogram(pair), 0);
        return used > 0 ? std::optional(static_cast<double>(used)) : std::nullopt;
    }
};

struct ChordTonalDistance {
    static constexpr About about{.name = "chord_tonal_distance",
                                 .summary = "How far the harmony moves from chord to chord.",
                                 .details =
                                     "CTD: the mean Euclidean distance between the six-dimensional "
                                     "tonal centroids of neighbouring chords. A chord that is held "
                                     "counts again in each half bar." CITE_HARMONISATION,
                                 .groups = "harmonisation",
                                 .position = 22};
    static constexpr Better better = Better::neither;

    std::optional<double> operator()(const Pair& pair) const {
        const Progression& chords = pair.shared<Harmonisation>().chords;
        if (chords.empty()) return std::nullopt;
        double total = 0;
        for (std::size_t i = 1; i < chords.size(); ++i)
            total += (centroid_of(chords[i].chord) - centroid_of(chords[i - 1].chord)).norm();
        return ratio(total, chords.size() - 1);
    }
};

struct ChordToneRatio {
    static constexpr About about{
        .name = "chord_tone_ratio",
        .summary = "Share of the melody's notes that are in their chord, or leave it by a step.",
        .details = "CTnCTR: (c + p) / (c + n), for c notes that are in the chord at their middle "
                   "and n that are not, of which p lie within two semitones of the next different "
                   "note." CITE_HARMONISATION,
        .groups = "harmonisation",
        .position = 23};

    std::optional<double> operator()(const Pair& pair) const {
        const auto& [melody, chords] = pair.shared<Harmonisation>();
        std::size_t notes = 0;
        std::size_t proper = 0;
        std::size_t next = 0;
        for (std::size_t i = 0; i < melody.size(); ++i) {
            const int pitch = melody[i].pitch;
            const Tick middle = std::midpoint(melody[i].start, melody[i].end);
            const auto span = std::ranges::upper_bound(chords, middle, {}, &ChordSpan::end);
            if (span == chords.end() || span->start > middle) continue;
            next = std::max(next, i);
            while (next < melody.size() && melody[next].pitch == pitch) ++next;
            const bool steps_on = next < melody.size() && std::abs(melody[next].pitch - pitch) <= 2;
            const int above_root = (pitch + 12 - span->chord.root) % 12;
            proper +=
                steps_on || std::ranges::count(span->chord.intervals(), above_root) > 0 ? 1 : 0;
            ++notes;
        }
        return ratio(proper, notes);
    }
};

struct PitchConsonance {
    static constexpr About about{
        .name = "pitch_consonance",
        .summary = "How consonant the melody is with its chords.",
        .details = "PCS: the interval up from each tone of the chord to the melody counts 1 for a "
                   "unison, third, fifth or sixth, 0 for a fourth and -1 otherwise. The mean runs "
                   "over the tones and over time, without rests." CITE_HARMONISATION,
        .groups = "harmonisation",
        .position = 24};

    std::optional<double> operator()(const Pair& pair) const {
        return mean_against_chords(pair, [](int pitch, const Chord& chord) {
            constexpr std::array consonance{1, -1, -1, 1, 1, 0, -1, 1, 1, 1, -1, -1};
            double total = 0;
            for (const int interval : chord.intervals())
                total += consonance[(pitch + 24 - chord.root - interval) % 12];
            return total / static_cast<double>(chord.intervals().size());
        });
    }
};

struct MelodyChordTonalDistance {
    static constexpr About about{
        .name = "melody_chord_tonal_distance",
        .summary = "How far the melody lies from its chords. Lower is better.",
        .details = "MCTD: the Euclidean distance between the six-dimensional tonal centroids of a "
                   "melody note and its chord, averaged over time." CITE_HARMONISATION,
        .groups = "harmonisation",
        .position = 25};
    static constexpr Better better = Better::lower;

    std::optional<double> operator()(const Pair& pair) const {
        return mean_against_chords(pair, [](int pitch, const Chord& chord) {
            return (centroid_of(pitch) - centroid_of(chord)).norm();
        });
    }
};

} // namespace rostrum::metrics
