#pragma once

#include <rostrum/music/bars.hpp>
#include <rostrum/random.hpp>
#include <rostrum/score.hpp>

#include <map>
#include <set>
#include <vector>

/// Ways to spoil a piece. `share` is the chance that a note or a bar is touched.
namespace rostrum::controls {

/// Moves pitched notes by one to six semitones, up or down.
inline void change_pitches(Score& score, double share, Random& random) {
    for (Note& note : score.notes) {
        if (score.tracks[note.track].is_drums || random.uniform() >= share) continue;
        const int step = random.between(1, 6) * (random.below(2) == 0 ? -1 : 1);
        const bool fits = note.pitch + step >= 0 && note.pitch + step <= 127;
        note.pitch = static_cast<std::uint8_t>(note.pitch + (fits ? step : -step));
    }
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

/// Lets bars of one length trade places, all tracks together. A note keeps its length, and moves
/// with the bar in which it starts. Bars without an onset stay.
inline void shuffle_bars(Score& score, double share, Random& random) {
    const Bars bars(score.view());
    std::set<std::int64_t> sounding;
    for (const Note& note : score.notes) sounding.insert(bars.index_at(note.start));
    std::map<Tick, std::vector<std::int64_t>> by_length;
    for (const std::int64_t bar : sounding) {
        if (random.uniform() < share) by_length[bars.end(bar) - bars.start(bar)].push_back(bar);
    }
    std::map<std::int64_t, Tick> delays;
    for (const auto& [ticks, origins] : by_length) {
        std::vector<std::int64_t> places = origins;
        random.shuffle(places);
        for (std::size_t i = 0; i < origins.size(); ++i)
            delays[origins[i]] = bars.start(places[i]) - bars.start(origins[i]);
    }
    const auto delay_at = [&](Tick tick) {
        const auto found = delays.find(bars.index_at(tick));
        return found == delays.end() ? 0 : found->second;
    };
    for (Note& note : score.notes) {
        const Tick delay = delay_at(note.start);
        note.start += delay;
        note.end += delay;
    }
    for (Pedal& event : score.pedal) event.tick += delay_at(event.tick);
    for (Score::Marker& marker : score.markers) marker.tick += delay_at(marker.tick);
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
