#include "content/performance.hpp"

#include <rostrum/music/edit.hpp>

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace rostrum::reports {

Performance::Performance(const Piece& piece, const Excerpt& excerpt) {
    // What is left of a note that began before the excerpt must be long enough to be heard as one.
    constexpr double shortest_tail = 0.1;
    Score score(piece);
    apply_sustain(score);
    const auto unpedalled = piece.all_notes();
    for (std::size_t i = 0; i < score.notes.size(); ++i) {
        const Note& note = score.notes[i];
        const double start = piece.seconds(note.start);
        const double end = piece.seconds(note.end);
        const double from = std::max(start, excerpt.from.value_or(start));
        const bool drum = score.tracks[note.track].is_drums;
        if ((excerpt.to && start >= *excerpt.to) ||
            (from > start && (drum || end - from < shortest_tail)))
            continue;
        notes.push_back({.start = from,
                         .length = end - from,
                         .pedalled = end - std::max(piece.seconds(unpedalled[i].end), from),
                         .pitch = note.pitch,
                         .velocity = note.velocity,
                         .drum = drum,
                         .track = note.track});
    }
    std::ranges::stable_sort(
        notes, {}, [](const RollNote& note) { return std::pair(note.start, note.pitch); });
    offset = excerpt.from.value_or(notes.empty() ? 0 : notes[0].start);
    double end = offset;
    for (const RollNote& note : notes) end = std::max(end, note.start + note.length);
    end = excerpt.to.value_or(end);
    if (notes.size() > excerpt.most_notes) {
        end = notes[excerpt.most_notes].start;
        notes.resize(excerpt.most_notes);
    }
    seconds = std::max(end - offset, 0.0);
    for (RollNote& note : notes) {
        const double excess = std::max(note.start + note.length - end, 0.0);
        note.length -= excess;
        note.pedalled = std::max(note.pedalled - excess, 0.0);
        note.start -= offset;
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
