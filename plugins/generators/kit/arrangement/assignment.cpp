#include "kit/arrangement/assignment.hpp"

#include <algorithm>

namespace rostrum::generators::arrangement {
namespace {

/// Adds the part's new notes to a track. In MIDI one key cannot sound twice, so a new note ends
/// where its key is struck again, and is left out while a kept one holds that key.
void add_new_notes(const Assignment& assignment, const Song& song, const Part& part,
                   std::uint32_t track, Score& score) {
    std::vector<Note> kept;
    std::ranges::copy_if(score.notes, std::back_inserter(kept),
                         [&](const Note& note) { return note.track == track; });
    auto next_kept = kept.begin();
    std::array<Tick, 128> held_until{};
    std::array<std::size_t, 128> latest{};
    latest.fill(SIZE_MAX);
    const auto tick_at = [&](int step) {
        return assignment.timeline.tick_at(step, score.ticks_per_quarter);
    };
    for (int bar = 0; bar < song.bars(); ++bar) {
        for (const Hit hit : part.cells[bar].hits) {
            const int step = song.barlines[bar] + hit.place;
            const auto span =
                std::ranges::upper_bound(assignment.commission->spans, step, {}, &Span::to);
            if (span == assignment.commission->spans.end() || step < span->from) continue;
            const Gap& gap = assignment.gaps[span - assignment.commission->spans.begin()];
            const int steps = part.role.is_drums ? quarter / 4 : note_lengths[hit.length];
            const Tick start = std::max(tick_at(step), gap.from);
            const Tick end = std::min(tick_at(step + steps), gap.to);
            // An onset just before the file's start is moved there, and an earlier one is lost.
            if (end <= start || tick_at(step + slot) <= start) continue;
            for (; next_kept != kept.end() && next_kept->start <= start; ++next_kept)
                held_until[next_kept->pitch] =
                    std::max(held_until[next_kept->pitch], next_kept->end);
            const int pitch = hit.pitch - (part.role.is_drums ? 0 : song.style.shift);
            if (held_until.at(pitch) > start) continue;
            if (const std::size_t before = latest[pitch]; before != SIZE_MAX) {
                if (score.notes[before].start == start) continue;
                score.notes[before].end = std::min(score.notes[before].end, start);
            }
            latest[pitch] = score.notes.size();
            score.add_note(track, start, end, pitch, velocity_of(hit.loudness));
        }
    }
}

} // namespace

Score Assignment::complete(std::span<const Token> tokens) const {
    Draft draft(*commission);
    for (const Token token : tokens) draft.accept(token);
    const auto written = std::span(commission->order).subspan(commission->given);
    Score whole = score;
    for (std::size_t index = harmony + 1; index < draft.song().parts.size(); ++index) {
        if (std::ranges::count(written, index) == 0) continue;
        const Part& part = draft.song().parts[index];
        const Role& role = part.role;
        const std::uint32_t track = part.track != Score::unnumbered
                                        ? part.track
                                        : whole.add_track(role.name, role.program, role.is_drums);
        add_new_notes(*this, draft.song(), part, track, whole);
    }
    return whole;
}

} // namespace rostrum::generators::arrangement
