#pragma once

#include <rostrum/music/edit.hpp>
#include <rostrum/music/top_line.hpp>
#include <rostrum/random.hpp>

/// Faults that spoil a whole piece.
namespace rostrum::controls {

/// Each note starts where it ended, counted from the end.
inline void reverse_time(Score& score, Random& /*random*/) {
    const Tick end = score.view().end();
    for (Note& note : score.notes)
        note = {end - note.end, end - note.start, note.pitch, note.velocity, note.track};
    std::vector<std::uint8_t> before(score.tracks.size());
    for (Pedal& event : score.pedal)
        event = {std::max<Tick>(end - event.tick, 0), event.track,
                 std::exchange(before[event.track], event.value)};
    std::ranges::reverse(score.pedal);
    score.markers.clear();
}

/// Calls `change` for each note of the melody, if the piece has other tracks too.
template <class Change> void change_melody(Score& score, Change change) {
    const Piece piece = score.view();
    if (piece.all_tracks().size() < 2 || piece.tracks().empty()) return;
    const std::uint32_t melody = melody_track(piece)->notes().front().track;
    for (Note& note : score.notes) {
        if (note.track == melody) change(note);
    }
}

inline void delay_melody(Score& score, Random& /*random*/) {
    const Tick delay = 5 * score.ticks_per_quarter;
    change_melody(score, [&](Note& note) {
        note.start += delay;
        note.end += delay;
    });
}

/// Moves the melody to a distant key: up a semitone, a minor third or a tritone.
inline void transpose_melody(Score& score, Random& random) {
    const int semitones = std::array{1, 3, 6}.at(random.below(3));
    change_melody(score, [&](Note& note) {
        note.pitch = static_cast<std::uint8_t>(std::min(note.pitch + semitones, 127));
    });
}

inline void lower_register(Score& score, Random& /*random*/) {
    transpose(score, -24);
}

/// Draws every note afresh: any sixteenth of the piece, a length of one to eight sixteenths, and
/// any pitch in its track's range.
inline void randomise_notes(Score& score, Random& random) {
    const Piece piece = score.view();
    const auto tick_of = [&](std::size_t step) {
        return static_cast<Tick>(step) * score.ticks_per_quarter / 4;
    };
    const auto steps = static_cast<std::size_t>(std::max(1.0, 4 * piece.quarters(piece.end())));
    std::vector<Note> drawn;
    for (const Track& track : piece.all_tracks()) {
        const auto [lowest, highest] = std::ranges::minmax(track.notes(), {}, &Note::pitch);
        for (Note note : track.notes()) {
            const std::size_t step = random.below(steps);
            note.start = tick_of(step);
            note.end = tick_of(std::min(steps, step + 1 + random.below(8)));
            note.pitch = static_cast<std::uint8_t>(random.between(lowest.pitch, highest.pitch));
            drawn.push_back(note);
        }
    }
    score.notes = std::move(drawn);
    score.keys.clear();
    score.pedal.clear();
    score.markers.clear();
}

} // namespace rostrum::controls
