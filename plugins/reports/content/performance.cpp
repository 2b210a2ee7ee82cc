#include "content/performance.hpp"

#include <rostrum/music/edit.hpp>

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace rostrum::reports {

Performance::Performance(const Piece& piece, const Excerpt& excerpt) {
    Score score(piece);
    apply_sustain(score);
    for (const Note& note : score.notes) {
        const double start = piece.seconds(note.start);
        if (start < excerpt.from) continue;
        notes.push_back(
            {.start = start,
             .length = piece.seconds(note.end) - start,
             .pitch = note.pitch,
             .velocity = note.velocity,
             .drum = score.tracks[note.track].is_drums,
             .marked = note.start >= excerpt.marked_from && note.start < excerpt.marked_to});
    }
    if (notes.empty()) return;
    offset = std::ranges::min(notes, {}, &RollNote::start).start;
    std::erase_if(notes,
                  [&](const RollNote& note) { return note.start - offset >= excerpt.seconds; });
    std::ranges::stable_sort(
        notes, {}, [](const RollNote& note) { return std::pair(note.start, note.pitch); });
    notes.resize(std::min(notes.size(), excerpt.most_notes));
    whole = notes.size() == score.notes.size();
    for (RollNote& note : notes) {
        note.start -= offset;
        note.length = std::min(note.length, excerpt.seconds - note.start);
        seconds = std::max(seconds, note.start + note.length);
    }
}

std::string Performance::encoded() const {
    std::string text;
    for (const RollNote& note : notes) {
        const long key = note.pitch + (note.drum ? 128 : 0);
        for (const long field : {std::lround(1000 * note.start), std::lround(1000 * note.length),
                                 key, long{note.velocity}}) {
            if (!text.empty()) text += ',';
            text += fmt::format_int(field).c_str();
        }
    }
    return text;
}

} // namespace rostrum::reports
