#include "corpus/scores.hpp"

#include "formats/limits.hpp"

#include <support/digest.hpp>

#include <cmath>

namespace rostrum::corpus {
namespace {

/// Takes fields one by one, because the padding of a struct has no fixed value.
class FieldWriter {
public:
    template <class... Fields> void operator()(const Fields&... fields) { (append(fields), ...); }
    const std::string& bytes() const { return bytes_; }

private:
    void append(const std::string& text) {
        append(text.size());
        bytes_ += text;
    }
    template <class Number> void append(Number number) {
        bytes_.append(reinterpret_cast<const char*>(&number), sizeof number);
    }

    std::string bytes_;
};

} // namespace

void check_score(const Score& score) {
    namespace limits = formats::limits;
    const auto require = [](bool holds, const char* fault) {
        if (!holds) throw Error(fault);
    };
    require(score.ticks_per_quarter > 0 && score.ticks_per_quarter <= INT32_MAX,
            "its ticks per quarter are not from 1 to 2147483647");
    limits::tracks.check(score.tracks.size());
    limits::notes.check(score.notes.size());
    const Tick last = static_cast<Tick>(limits::quarters.most) * score.ticks_per_quarter;
    const auto check_tick = [&](Tick tick) {
        require(tick >= 0, "it has a time before its start");
        if (tick > last) limits::quarters.refuse();
    };
    const auto check_events = [&](const auto& events, const char* fault, auto is_possible) {
        limits::other_events.check(events.size());
        for (const auto& event : events) {
            check_tick(event.tick);
            require(is_possible(event), fault);
        }
    };
    check_tick(score.primer_end);
    check_tick(score.least_end);
    for (const Score::Part& track : score.tracks)
        require(track.program <= 127, "it has a program above 127");
    for (const Note& note : score.notes) {
        check_tick(note.start);
        check_tick(note.end);
        require(note.start <= note.end, "it has a note that ends before it starts");
        require((note.pitch | note.velocity) <= 127, "it has a pitch or velocity above 127");
        require(note.track < score.tracks.size(), "it has a note on no track");
    }
    check_events(score.tempos, "it has an impossible tempo", [](const Tempo& tempo) {
        return std::isnormal(tempo.seconds_per_quarter) && tempo.seconds_per_quarter > 0;
    });
    check_events(score.metres, "it has an impossible metre", [](const Metre& metre) {
        return formats::is_possible_metre(metre.numerator, metre.denominator);
    });
    check_events(score.keys, "it has an impossible key signature",
                 [](const KeySignature& key) { return key.sharps >= -7 && key.sharps <= 7; });
    check_events(score.pedal, "it has pedal on no track",
                 [&](const Pedal& event) { return event.track < score.tracks.size(); });
    check_events(score.markers, "", [](const Score::Marker&) { return true; });
}

std::string digest_of_score(const Score& score) {
    FieldWriter write;
    write(score.origin, score.ticks_per_quarter, score.primer_end, score.least_end,
          score.measures_drums, score.tracks.size(), score.notes.size(), score.tempos.size(),
          score.metres.size(), score.keys.size(), score.pedal.size());
    for (const Score::Part& track : score.tracks) {
        write(track.name, track.program, track.is_drums, track.position, track.is_given,
              track.is_chord_symbols);
    }
    // Notes are nearly all of a score, so they are packed into words and digested at once.
    std::vector<std::array<std::uint64_t, 3>> notes;
    notes.reserve(score.notes.size());
    for (const Note& note : score.notes) {
        notes.push_back({static_cast<std::uint64_t>(note.start),
                         static_cast<std::uint64_t>(note.end),
                         (std::uint64_t{note.track} << 16U) + (note.pitch * 256U) + note.velocity});
    }
    write(digest({reinterpret_cast<const char*>(notes.data()), std::span(notes).size_bytes()}));
    for (const Tempo& tempo : score.tempos) write(tempo.tick, tempo.seconds_per_quarter);
    for (const Metre& metre : score.metres) write(metre.tick, metre.numerator, metre.denominator);
    for (const KeySignature& key : score.keys) write(key.tick, key.sharps, key.is_minor);
    for (const Pedal& event : score.pedal) write(event.tick, event.track, event.value);
    for (const Score::Marker& marker : score.markers) write(marker.tick, marker.text);
    return digest(write.bytes());
}

} // namespace rostrum::corpus
