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

} // namespace

Score write_song(const Song& song, const Database& database) {
    const Tune& model = database.tunes()[song.model_tune];
    const Kind kind = database.entries()[song.segments.front()].segment.kind;
    const Tick length = kind.pulses() * ticks_per_pulse;
    Score score = start_score(model.style, pulses_per_quarter * ticks_per_pulse, "Melody");
    // A tune of several metres may have lent a segment that is not in its first.
    if (kind.pulses() % model.style.steps_per_bar(pulses_per_quarter) != 0 || kind.numerator != 4) {
        score.metres = {{0, kind.numerator, kind.denominator}};
    }
    score.keys = {{0, 0, model.is_minor ? 1 : 0}};
    for (Tick at = 0; const SegmentId id : song.segments) {
        const Entry& entry = database.entries()[id];
        add_melody(score, entry.segment, at, model.style.velocity);
        score.markers.push_back({at, "source: " + database.tunes()[entry.source].name});
        at += length;
    }
    transpose(score, -model.style.shift);
    score.add_track("Chords");
    for (Tick at = 0; const SegmentId id : song.segments) {
        add_chords(score, database.entries()[id].segment, at, model.style);
        at += length;
    }
    return score;
}

} // namespace rostrum::generators::composer
