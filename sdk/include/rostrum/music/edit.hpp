#pragma once

#include <rostrum/score.hpp>

#include <array>
#include <limits>
#include <utility>

/// Changes to a score that the host's transforms and generators share.
namespace rostrum {

/// Moves everything but the notes' ends through `move`, which must not decrease.
template <class Move> void move_events(Score& score, Move move) {
    for (Note& note : score.notes) note.start = move(note.start);
    for (Tempo& event : score.tempos) event.tick = event.tick == 0 ? 0 : move(event.tick);
    for (Metre& event : score.metres) event.tick = event.tick == 0 ? 0 : move(event.tick);
    for (KeySignature& event : score.keys) event.tick = event.tick == 0 ? 0 : move(event.tick);
    for (Pedal& event : score.pedal) event.tick = move(event.tick);
    for (Score::Marker& event : score.markers) event.tick = move(event.tick);
    if (score.least_end > 0) score.least_end = move(score.least_end);
    if (score.primer_end > 0) score.primer_end = move(score.primer_end);
}

/// Removes the tracks of a normalised score that are not marked, and keeps its length. If drums
/// remain, metrics then measure them.
inline void keep_tracks(Score& score, const std::vector<bool>& kept) {
    for (const Note& note : score.notes) score.least_end = std::max(score.least_end, note.end);
    std::erase_if(score.notes, [&](const Note& note) { return !kept[note.track]; });
    score.measures_drums = !score.notes.empty() && score.tracks[score.notes.back().track].is_drums;
}

/// Moves the pitched tracks and the key signatures. A note that leaves MIDI's range moves by
/// octaves.
inline void transpose(Score& score, int semitones) {
    for (Note& note : score.notes) {
        if (score.tracks[note.track].is_drums) continue;
        int pitch = note.pitch + semitones;
        while (pitch < 0) pitch += 12;
        while (pitch > 127) pitch -= 12;
        note.pitch = static_cast<std::uint8_t>(pitch);
    }
    if (semitones % 12 == 0) return;
    for (KeySignature& key : score.keys)
        key.sharps = ((key.sharps + semitones * 7) % 12 + 17) % 12 - 5;
}

/// Fills `into` with the notes that start in [from, to), cut at `to` and moved to start from zero.
/// Barlines stay where they were among the notes.
inline void slice(const Piece& piece, Tick from, Tick to, Score& into) {
    const auto within = [&](auto events, auto key) {
        const auto first = std::ranges::lower_bound(events, from, {}, key);
        return std::span(first, std::ranges::lower_bound(first, events.end(), to, {}, key));
    };
    const auto copy_map = [&]<class Event>(std::span<const Event> map, std::vector<Event>& copy) {
        if (!map.empty() && map[0].tick <= from) copy.push_back(in_force(map, from));
        for (const Event& event : within(map, &Event::tick)) copy.push_back(event);
    };
    into.clear();
    into.name = piece.name();
    into.origin = piece.origin();
    into.ticks_per_quarter = piece.ticks_per_quarter();
    into.primer_end = std::min(piece.primer_end(), to);
    into.measures_drums = !piece.tracks().empty() && piece.tracks().back().is_drums != 0;
    for (const Track& track : piece.all_tracks()) {
        into.tracks.push_back(Score::Part::of(piece, track));
        for (Note note : within(track.notes(), &Note::start)) {
            note.end = std::min(note.end, to) - from;
            into.notes.push_back(note);
        }
    }
    copy_map(piece.tempos(), into.tempos);
    copy_map(piece.metres(), into.metres);
    copy_map(piece.keys(), into.keys);
    const Metre first = into.metres[0];
    const Tick bar =
        std::max<Tick>(1, 4 * piece.ticks_per_quarter() * first.numerator / first.denominator);
    const Tick barline = from + bar - (from - first.tick) % bar;
    if (barline < std::min(to, from + bar) &&
        in_force(piece.metres(), barline).tick == first.tick) {
        into.metres.push_back({barline, first.numerator, first.denominator});
    }
    for (const Pedal& event : within(piece.pedal(), &Pedal::tick)) into.pedal.push_back(event);
    for (const auto& marker : within(piece.markers(), &rostrum_marker::tick)) {
        into.markers.push_back({marker.tick, marker.text});
    }
    move_events(into, [&](Tick tick) { return std::max<Tick>(tick - from, 0); });
}

/// Lets each note that ends under the pedal ring until the pedal lifts or its pitch is struck
/// again, then removes the pedal.
inline void apply_sustain(Score& score) {
    constexpr Tick never = std::numeric_limits<Tick>::max();
    struct Press {
        Tick down;
        Tick up;
    };
    const Tick end = score.view().end();
    std::vector<std::vector<Press>> presses(score.tracks.size());
    for (const Pedal& event : score.pedal) {
        auto& own = presses[event.track];
        const bool is_down = !own.empty() && own.back().up == never;
        if (event.value >= 64 && !is_down) own.push_back({event.tick, never});
        if (event.value < 64 && is_down) own.back().up = event.tick;
    }
    std::array<Tick, 128> next_strike{};
    std::uint32_t track = Score::unnumbered;
    for (auto note = score.notes.rbegin(); note != score.notes.rend(); ++note) {
        if (std::exchange(track, note->track) != note->track) next_strike.fill(never);
        const auto press = std::ranges::upper_bound(presses[track], note->end, {}, &Press::up);
        if (!score.tracks[track].is_drums && press != presses[track].end() &&
            press->down <= note->end) {
            const Tick lift = press->up == never ? end : press->up;
            note->end = std::max(note->end, std::min(lift, next_strike[note->pitch]));
        }
        next_strike[note->pitch] = note->start;
    }
    score.pedal.clear();
}

} // namespace rostrum
