#pragma once

#include <rostrum/music/bars.hpp>
#include <rostrum/music/edit.hpp>
#include <rostrum/random.hpp>

#include <map>
#include <set>

/// Faults that touch each bar by the chance `share`.
namespace rostrum::controls {

/// Some of the bars in which a note starts, in order.
inline std::vector<std::int64_t> choose_bars(const Score& score, const Bars& bars, double share,
                                             Random& random) {
    std::set<std::int64_t> sounding;
    for (const Note& note : score.notes) sounding.insert(bars.index_at(note.start));
    std::vector<std::int64_t> chosen;
    std::ranges::copy_if(sounding, std::back_inserter(chosen),
                         [&](std::int64_t) { return random.uniform() < share; });
    return chosen;
}

/// Lets bars of one length trade places, all tracks together. A note keeps its length, and moves
/// with the bar in which it starts. Bars without an onset stay.
inline void shuffle_bars(Score& score, double share, Random& random) {
    const Bars bars(score.view());
    std::map<Tick, std::vector<std::int64_t>> by_length;
    for (const std::int64_t bar : choose_bars(score, bars, share, random))
        by_length[bars.end(bar) - bars.start(bar)].push_back(bar);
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

/// Makes bars an eighth too long. At its worst it touches every other bar, since a slip in each
/// would be a new metre.
inline void slip_pulse(Score& score, double share, Random& random) {
    const Bars bars(score.view());
    std::vector<Tick> slips = choose_bars(score, bars, share / 2, random);
    for (Tick& slip : slips) slip = bars.end(slip);
    const auto later = [&](Tick tick) {
        return tick + (std::ranges::upper_bound(slips, tick) - slips.begin()) *
                          score.ticks_per_quarter / 2;
    };
    for (Note& note : score.notes) note.end += later(note.start) - note.start;
    move_events(score, later);
}

/// Moves bars to other keys, all tracks together.
inline void change_keys(Score& score, double share, Random& random) {
    const Bars bars(score.view());
    std::map<std::int64_t, int> shifts;
    for (const std::int64_t bar : choose_bars(score, bars, share, random))
        shifts[bar] = random.between(1, 6) * (random.below(2) == 0 ? -1 : 1);
    for (Note& note : score.notes) {
        if (!score.tracks[note.track].is_drums)
            note.pitch = static_cast<std::uint8_t>(
                std::clamp(note.pitch + shifts[bars.index_at(note.start)], 0, 127));
    }
}

/// Replaces the last `share` of the bars by repeats of the two in which the notes are half done.
inline void loop_bars(Score& score, double share, Random& /*random*/) {
    const Piece piece = score.view();
    const Bars bars(piece);
    if (piece.notes().empty() || bars.count() > max_bars) return;
    const auto onsets = piece.pooled().notes();
    const std::int64_t first = bars.index_at(onsets[onsets.size() / 2].start);
    const Tick length = bars.start(first + 2) - bars.start(first);
    const Tick from = bars.start(std::llround((1 - share) * static_cast<double>(bars.count())));
    const Tick end = bars.start(bars.count());
    Score loop;
    slice(piece, bars.start(first), bars.start(first + 2), loop);
    if (from >= end) return;
    std::erase_if(score.notes, [&](const Note& note) { return note.start >= from; });
    std::erase_if(score.pedal, [&](const Pedal& event) { return event.tick >= from; });
    for (std::uint32_t track = 0; track < score.tracks.size() && !score.pedal.empty(); ++track)
        score.pedal.push_back({from, track, 0});
    for (Tick start = from; start < end; start += length) {
        for (const Note& note : loop.notes)
            score.notes.push_back(
                {start + note.start, start + note.end, note.pitch, note.velocity, note.track});
    }
}

} // namespace rostrum::controls
