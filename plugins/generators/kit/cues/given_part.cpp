#include "kit/cues/given_part.hpp"

#include <algorithm>
#include <utility>

namespace rostrum::generators {
namespace {

void add_pitch_classes(CueList& cues, unsigned classes) {
    for (const unsigned first : {0U, 4U, 8U}) {
        cues.add(static_cast<int>((classes >> first) & 15U), 0, 15);
    }
}

} // namespace

GivenPart::GivenPart(std::vector<StepNote> notes, int shift, int steps_per_quarter)
    : notes_(std::move(notes)), steps_per_quarter_(steps_per_quarter) {
    std::ranges::sort(notes_, {},
                      [](const StepNote& note) { return std::pair(note.start, note.pitch); });
    for (StepNote& note : notes_) {
        note.pitch += shift + (note.pitch + shift < 0 ? 12 : 0);
        const int pitch = note.pitch;
        if (chords_.empty() || chords_.back().start != note.start) {
            chords_.push_back({.start = note.start, .end = note.end, .bottom = pitch});
        }
        Chord& chord = chords_.back();
        chord.end = std::max(chord.end, note.end);
        chord.top = pitch;
        chord.classes |= 1U << static_cast<unsigned>(pitch % 12);
    }
}

void GivenPart::describe(CueList& cues, int now) const {
    constexpr int longest_wait = 127;
    const auto next = std::ranges::upper_bound(chords_, now, {}, &Chord::start);
    const std::span coming(next, chords_.end());
    const Chord latest =
        next == chords_.begin() ? Chord{.start = now - longest_wait, .end = now} : next[-1];
    const Chord sounding = latest.end > now ? latest : Chord{};

    cues.add(steps_per_quarter_, 0, longest_wait);
    cues.add_pitch(latest.top);
    cues.add_pitch_class(sounding.bottom);
    add_pitch_classes(cues, sounding.classes);
    cues.add(now - latest.start, 0, longest_wait);
    for (const std::size_t ahead : {0U, 1U}) {
        cues.add(ahead < coming.size() ? coming[ahead].start - now : 0, 0, longest_wait);
        cues.add_pitch_class(ahead < coming.size() ? coming[ahead].bottom : -1);
    }
    unsigned classes = 0;
    auto chord = coming.begin();
    for (const int quarters : {2, 4}) {
        for (; chord != coming.end() && chord->start - now <= quarters * steps_per_quarter_;
             ++chord) {
            classes |= chord->classes;
        }
        add_pitch_classes(cues, std::exchange(classes, 0));
    }
    cues.add(chords_.empty() ? 0 : (chords_.back().end - now) / steps_per_quarter_, 0, 16);
}

} // namespace rostrum::generators
