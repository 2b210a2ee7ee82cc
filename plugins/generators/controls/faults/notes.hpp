#pragma once

#include <rostrum/random.hpp>
#include <rostrum/score.hpp>

/// Faults that touch each note by the chance `share`.
namespace rostrum::controls {

/// Calls `change` for some of the pitched notes.
template <class Change>
void change_some(Score& score, double share, Random& random, Change change) {
    for (Note& note : score.notes) {
        if (!score.tracks[note.track].is_drums && random.uniform() < share) change(note);
    }
}

/// Goes up or down by chance, unless only one way stays in MIDI's range.
inline void move_pitch(Note& note, int semitones, Random& random) {
    const int step = semitones * (random.below(2) == 0 ? -1 : 1);
    const bool fits = note.pitch + step >= 0 && note.pitch + step <= 127;
    note.pitch = static_cast<std::uint8_t>(note.pitch + (fits ? step : -step));
}

inline void change_pitches(Score& score, double share, Random& random) {
    change_some(score, share, random,
                [&](Note& note) { move_pitch(note, random.between(1, 6), random); });
}

/// At its worst a note is as likely in its own octave as in either neighbour.
inline void change_octaves(Score& score, double share, Random& random) {
    change_some(score, share * 2 / 3, random, [&](Note& note) { move_pitch(note, 12, random); });
}

/// Moves the start and the end of notes, each by up to a sixteenth.
inline void change_timing(Score& score, double share, Random& random) {
    const auto moved = [&](Tick tick) {
        const double quarters = (random.uniform() - 0.5) / 2;
        return std::max<Tick>(
            0, tick + std::llround(quarters * static_cast<double>(score.ticks_per_quarter)));
    };
    for (Note& note : score.notes) {
        if (random.uniform() >= share) continue;
        note.start = moved(note.start);
        note.end = std::max(note.start + 1, moved(note.end));
    }
}

inline void change_dynamics(Score& score, double share, Random& random) {
    change_some(score, share, random, [&](Note& note) {
        note.velocity = static_cast<std::uint8_t>(random.between(20, 127));
    });
}

/// Holds notes for two to eight quarters more, as lost note-offs do.
inline void stick_notes(Score& score, double share, Random& random) {
    change_some(score, share, random,
                [&](Note& note) { note.end += random.between(2, 8) * score.ticks_per_quarter; });
}

/// Even at its worst it leaves a quarter of the notes.
inline void drop_notes(Score& score, double share, Random& random) {
    std::erase_if(score.notes, [&](const Note&) { return random.uniform() < 0.75 * share; });
}

/// Gives hits any drum of General MIDI, and moves them by up to seven sixteenths.
inline void change_drums(Score& score, double share, Random& random) {
    for (Note& note : score.notes) {
        if (!score.tracks[note.track].is_drums || random.uniform() >= share) continue;
        const Tick delay = random.between(0, 7) * score.ticks_per_quarter / 4;
        note = {note.start + delay, note.end + delay,
                static_cast<std::uint8_t>(random.between(35, 81)), note.velocity, note.track};
    }
}

} // namespace rostrum::controls
