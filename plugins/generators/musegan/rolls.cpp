#include "musegan/rolls.hpp"

#include <array>

namespace rostrum::generators::musegan {

Phrase paint(const Phrases::Bars& bars, int shift, const Grid& grid, int tracks) {
    Phrase phrase(tracks, Roll(grid.steps_per_phrase()));
    for (int origin = 0; const auto& bar : bars) {
        for (const BarNote& note : bar) {
            const int row = note.pitch + (note.is_drums ? 0 : shift) - lowest_pitch;
            if (row < 0 || row >= pitch_count) continue;
            for (int step = origin + note.start; step < origin + note.end; ++step)
                phrase[note.track][step][row] = true;
        }
        origin += grid.steps_per_bar;
    }
    return phrase;
}

std::vector<StepNote> read_notes(const Roll& roll, bool is_drums) {
    std::vector<StepNote> notes;
    std::array<std::size_t, pitch_count> latest{};
    Pitches before;
    for (int step = 0; step <= std::ssize(roll); ++step) {
        const Pitches now = step < std::ssize(roll) ? roll[step] : Pitches();
        const Pitches held = is_drums ? Pitches() : now & before;
        if (held == now && held == before) continue;
        for_each_pitch(before ^ held, [&](int row) { notes[latest[row]].end = step; });
        for_each_pitch(now ^ held, [&](int row) {
            latest[row] = notes.size();
            notes.push_back({step, step, lowest_pitch + row});
        });
        before = now;
    }
    return notes;
}

} // namespace rostrum::generators::musegan
