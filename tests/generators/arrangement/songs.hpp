#pragma once

#include "generators/rig/generator_rig.hpp"

#include <rostrum/builder.hpp>

namespace rostrum::test {

/// Twelve bars in D major and the form ABA: a flute's tune on the third of each bar's chord, the
/// chords on an organ, and drums.
inline Scores band_songs(std::size_t count, std::uint64_t seed) {
    constexpr std::array<std::array<int, 3>, 4> triads{
        {{50, 54, 57}, {55, 59, 62}, {57, 61, 64}, {52, 55, 59}}};
    Random random(seed);
    Scores all;
    while (all.size() < count) {
        std::vector<std::array<int, 3>> chords;
        chords.reserve(12);
        for (std::size_t bar = 0; bar < 12; ++bar)
            chords.push_back(bar >= 8 ? chords[bar - 8]
                                      : triads.at(bar % 4 == 0 ? 0 : random.below(4)));
        PieceBuilder song;
        song.tempo(100).track("Tune", 73);
        for (const auto& chord : chords)
            song.note(chord[1] + 24, 2).note(chord[1] + 24, 1).note(chord[2] + 24, 1);
        song.track("Keys", 19);
        for (const auto& chord : chords) song.chord({chord[0], chord[1], chord[2]}, 4, 60);
        song.drums();
        for (std::size_t half = 0; half < 2 * chords.size(); ++half)
            song.note(36, 0.25).rest(0.75).note(38, 0.25).rest(0.75);
        all.push_back(song.build());
        all.back().name = "song" + std::to_string(all.size());
    }
    return all;
}

/// The score with the notes that pass the test.
template <class Keeps> Score with_notes(Score score, Keeps keeps) {
    std::erase_if(score.notes, [&](const Note& note) { return !keeps(note); });
    score.normalise();
    return score;
}

/// All that a listener hears of each note, for comparing pieces.
inline auto played(Score score) {
    score.normalise();
    std::vector<std::tuple<int, bool, double, double, int, int>> notes;
    const auto quarters = [&](Tick tick) {
        return static_cast<double>(tick) / static_cast<double>(score.ticks_per_quarter);
    };
    for (const Note& note : score.notes) {
        const Score::Part& track = score.tracks[note.track];
        notes.emplace_back(track.program, track.is_drums, quarters(note.start), quarters(note.end),
                           note.pitch, note.velocity);
    }
    return notes;
}

} // namespace rostrum::test
