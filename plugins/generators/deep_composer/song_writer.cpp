#include "deep_composer/song_writer.hpp"

#include <rostrum/music/edit.hpp>

namespace rostrum::generators::composer {
namespace {

constexpr Tick ticks_per_pulse = 20;

void add_melody(Score& score, const Segment& segment, Tick at, int velocity) {
    for (const Span& note : segment.melody) {
        const Tick end = at + note.end * ticks_per_pulse;
        const bool is_tied = note.start < 0 && !score.notes.empty() &&
                             score.notes.back().end == at && score.notes.back().pitch == note.value;
        if (is_tied) {
            score.notes.back().end = end;
        } else {
            score.add_note(0, at + std::max(note.start, 0) * ticks_per_pulse, end, note.value,
                           velocity);
        }
    }
}

/// Block chords in root position, with the root in the octave from C2 whatever the key.
void add_chords(Score& score, const Segment& segment, Tick at, const Style& style) {
    constexpr int lowest_root = 36;
    for (const Span& span : segment.chords) {
        const Chord chord = chord_of(span);
        const int root = lowest_root + ((chord.root - style.shift) % 12 + 12) % 12;
        for (const int interval : chord.intervals()) {
            score.add_note(1, at + span.start * ticks_per_pulse, at + span.end * ticks_per_pulse,
                           root + interval, style.velocity);
        }
    }
}

/// Four beats may be written as 4/4, 2/4 or 2/2. The song takes the way of most of its sources.
Metre commonest_metre(const Song& song, const Database& database, const Kind& kind) {
    std::map<std::pair<int, int>, int> votes{{{kind.numerator, kind.denominator}, 0}};
    for (const SegmentId id : song.segments) {
        const Style& source = database.tunes()[database.entries()[id].source].style;
        if (kind_of(source.numerator, source.denominator, kind.is_minor) == kind)
            ++votes[{source.numerator, source.denominator}];
    }
    const auto [numerator, denominator] =
        std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
    return {0, numerator, denominator};
}

} // namespace

Score write_song(const Song& song, const Database& database) {
    const Tune& model = database.tunes()[song.model_tune];
    const Kind kind = database.entries()[song.segments.front()].kind;
    const Tick length = kind.pulses() * ticks_per_pulse;
    Score score = start_score(model.style, pulses_per_quarter * ticks_per_pulse, "Melody");
    score.metres = {commonest_metre(song, database, kind)};
    score.keys = {{0, 0, model.is_minor ? 1 : 0}};
    for (Tick at = 0; const SegmentId id : song.segments) {
        const Entry& entry = database.entries()[id];
        add_melody(score, database.segment(id), at, model.style.velocity);
        score.markers.push_back({at, "source: " + database.tunes()[entry.source].name});
        at += length;
    }
    transpose(score, -model.style.shift);
    score.add_track("Chords");
    for (Tick at = 0; const SegmentId id : song.segments) {
        add_chords(score, database.segment(id), at, model.style);
        at += length;
    }
    return score;
}

} // namespace rostrum::generators::composer
