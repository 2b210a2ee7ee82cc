#include "kit/cues/harmony.hpp"

#include <rostrum/music/key.hpp>

#include <cmath>

namespace rostrum::generators {
namespace {

int class_above(int pitch, int root) {
    return (pitch - root + 132) % 12;
}

/// Twelve bits as two cues.
void add_classes(CueList& cues, unsigned classes) {
    cues.add(static_cast<int>(classes & 63U), 0, 63);
    cues.add(static_cast<int>(classes >> 6U), 0, 63);
}

} // namespace

void Harmony::KeyGuess::accept(int pitch) {
    static const auto weights = [] {
        std::array<std::array<float, 24>, 12> table{};
        for (int each = 0; each < 12; ++each) {
            for (int key = 0; key < 24; ++key) {
                table.at(each).at(key) = static_cast<float>(
                    std::log(key_profiles.at(key / 12).at(class_above(each, key % 12))));
            }
        }
        return table;
    }();
    for (std::size_t key = 0; key < fits.size(); ++key)
        fits[key] = (memory * fits[key]) + weights[pitch % 12][key];
}

void Harmony::KeyGuess::describe(CueList& cues, int pitch) const {
    const auto key = static_cast<int>(std::ranges::max_element(fits) - fits.begin());
    cues.add(key, 0, 23);
    cues.add(pitch < 0 ? -1 : (key / 12 * 12) + class_above(pitch, key % 12), -1, 23);
}

Harmony::Harmony(const VoicesEncoding& encoding)
    : voices_(encoding.voices), quarter_(encoding.steps_per_quarter),
      keys_{{{.memory = 1}, {.memory = 1 - (1.0F / static_cast<float>(4 * quarter_ * voices_))}}},
      lines_(static_cast<std::size_t>(voices_), Repeats(static_cast<std::size_t>(quarter_))) {}

void Harmony::accept(int pitch) {
    const int now = static_cast<int>(pitches_.size());
    const bool holds = pitch == pitch_before(voices_);
    if (!holds && unchanged_ >= ((2 * quarter_) - 1) * voices_) {
        phrase_start_ = now - voice();
        pause_bass_ = pitch_before(voice() + 1);
    }
    unchanged_ = holds ? unchanged_ + 1 : 0;
    lines_[voice()].accept(pitch);
    pitches_.push_back(pitch);
    if (pitch < 0) return;
    for (KeyGuess& key : keys_) key.accept(pitch);
    last_heard_[pitch % 12] = pitches_.size();
}

int Harmony::pitch_before(int tokens) const {
    return tokens < 1 || tokens > std::ssize(pitches_) ? -1 : pitches_.end()[-tokens];
}

unsigned Harmony::classes_of(int farthest, int nearest, int root) const {
    unsigned classes = 0;
    for (int back = nearest; back <= farthest; ++back) {
        if (const int pitch = pitch_before(back); pitch >= 0)
            classes |= 1U << static_cast<unsigned>(class_above(pitch, root));
    }
    return classes;
}

void Harmony::describe(CueList& cues) const {
    const int now = static_cast<int>(pitches_.size());
    cues.add(unchanged_ / voices_, 0, 4 * quarter_);
    cues.add((now - phrase_start_) / (voices_ * quarter_), 0, 32);
    cues.add(now / (4 * voices_ * quarter_), 0, 24);
    describe_key(cues);
    describe_chords(cues);
    describe_repeats(cues);
}

void Harmony::describe_key(CueList& cues) const {
    const int own = pitch_before(voices_);
    for (const KeyGuess& key : keys_) key.describe(cues, own);
    cues.add_pitch_class(pause_bass_);
    // Whether a step up, and a step down, was lately a semitone or a tone.
    const auto is_half = [&](int direction) {
        return last_heard_[class_above(own + direction, 0)] >
                       last_heard_[class_above(own + (2 * direction), 0)]
                   ? 1
                   : 0;
    };
    cues.add((2 * is_half(1)) + is_half(-1), 0, 3);
}

void Harmony::describe_chords(CueList& cues) const {
    const int own = pitch_before(voices_);
    const int beat = voices_ * quarter_;
    // The voices that have sounded on this step, and the chord of the step before.
    add_classes(cues, classes_of(voice(), 1, own));
    add_classes(cues, classes_of(voice() + voices_, voice() + 1, own));
    const int since_beat =
        ((static_cast<int>(pitches_.size()) / voices_ + quarter_ - 1) % quarter_) + 1;
    cues.add_interval(own, pitch_before(since_beat * voices_), 12);
    cues.add_interval(own, pitch_before((since_beat * voices_) + beat), 12);
}

void Harmony::describe_repeats(CueList& cues) const {
    const int own = pitch_before(voices_);
    const Repeats& line = lines_[voice()];
    cues.add((2 * line.strength()) + (line.expected() == own ? 1 : 0), 0,
             (2 * Repeats::strongest) + 1);
    cues.add_pitch(line.expected());
    cues.add_interval(own, line.expected(), 12);
    // Under a tune that comes again, the lower voices can expect what it does next.
    const Repeats& top = lines_.front();
    cues.add(top.strength(), 0, Repeats::strongest);
    const int back = static_cast<int>(top.distance()) * voices_;
    for (const int quarters : {1, 2}) {
        cues.add_interval(pitch_before(voice() == 0 ? voices_ : voice()),
                          pitch_before(back + voice() - (quarters * quarter_ * voices_)), 7);
    }
}

} // namespace rostrum::generators
