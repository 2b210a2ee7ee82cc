#include "deep_composer/features.hpp"

#include <algorithm>
#include <array>

namespace rostrum::generators::composer {
namespace {

using Quality = Chord::Quality;

int step_of(int pulse) {
    return (pulse + pulses_per_step / 2) / pulses_per_step;
}

/// 0 for a whole note to 4 for a sixteenth. A dotted note counts as the next longer.
int length_class(int pulses) {
    constexpr std::array shortest{72, 36, 18, 9, 0};
    return static_cast<int>(
        std::ranges::find_if(shortest, [&](int least) { return pulses >= least; }) -
        shortest.begin());
}

} // namespace

void write_features(const Segment& segment, Direction direction, std::span<float> rows) {
    const int count = static_cast<int>(rows.size()) / feature::width;
    const int steps = step_of(segment.kind.pulses());
    const auto fill = [&](int from, int to, int column, float value) {
        for (int step = from; step < std::min(to, steps); ++step) {
            const int row = count - 1 - (direction == forward ? steps - 1 - step : step);
            if (row >= 0) rows[row * feature::width + column] = value;
        }
    };

    fill(0, steps, feature::chord, 1);
    for (const Span& chord : segment.chords) {
        const int from = step_of(chord.start);
        const int to = step_of(chord.end);
        const auto [root, quality] = chord_of(chord);
        const bool minor_third = quality == Quality::minor || quality == Quality::diminished;
        fill(from, to, feature::chord, 0);
        fill(from, to, feature::chord + 1 + root + (minor_third ? 12 : 0), 1);
        fill(from, to, feature::tension,
             quality == Quality::seventh || quality == Quality::diminished ? 1 : 0);
    }

    std::array<int, feature::width - feature::counts> counts{};
    for (const Span& note : segment.melody) {
        const int from = step_of(note.start);
        const int to = step_of(note.end);
        fill(from, to, feature::octave + std::clamp(note.value / 12 - 4, 0, 3), 1);
        fill(from, to, feature::pitch + note.value % 12, 1);
        if (note.start < 0) continue;
        fill(from, from + 1, feature::articulation, 1);
        ++counts.at(length_class(note.end - note.start));
    }
    for (unsigned length = 0; length < counts.size(); ++length) {
        fill(0, steps, feature::counts + static_cast<int>(length),
             static_cast<float>(counts.at(length)) / static_cast<float>(1U << length));
    }
}

Segment moved_along_scale(Segment segment, int degrees) {
    if (degrees == 0) return segment;
    constexpr std::array degree_of{0, 0, 1, 1, 2, 3, 3, 4, 4, 5, 6, 6};
    constexpr std::array scale{0, 2, 4, 5, 7, 9, 11};
    constexpr std::array triads{Quality::major, Quality::minor, Quality::minor, Quality::major,
                                Quality::major, Quality::minor, Quality::minor};
    for (Span& note : segment.melody) {
        const int degree =
            std::max(0, note.value / 12 * 7 + degree_of.at(note.value % 12) + degrees);
        note.value = degree / 7 * 12 + scale.at(degree % 7);
    }
    for (Span& chord : segment.chords) {
        const int degree = ((degree_of.at(chord_of(chord).root) + degrees) % 7 + 7) % 7;
        chord.value = Chord{scale.at(degree), triads.at(degree)}.index();
    }
    return segment;
}

} // namespace rostrum::generators::composer
