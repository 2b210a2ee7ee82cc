#include "formats/abc/voice.hpp"

#include "formats/limits.hpp"

#include <utility>

namespace rostrum::formats::abc {

using notation::checked_time;

std::uint8_t Voice::pitch_of(const Spelling& spelling) {
    const int natural = 60 + (12 * spelling.octave) + notation::semitones_of_step(spelling.step);
    const auto step = static_cast<std::size_t>(spelling.step);
    const std::size_t place =
        (7 * static_cast<std::size_t>(std::clamp(spelling.octave - lowest_octave, 0, 12))) + step;

    const std::size_t earlier = std::exchange(last_note_at_.at(place), staff_.notes.size() + 1);
    const bool follows_tie =
        earlier > previous_.begin && earlier <= previous_.end && staff_.notes[earlier - 1].tied;
    if (follows_tie && !spelling.accidental) {
        return staff_.notes[earlier - 1].pitch; // A tie carries its accidental over a barline.
    }

    const std::size_t bar = staff_.bars.size() + 1;
    Accidental& held =
        accidentals_.at(style_.accidental_reach == AccidentalReach::all_octaves ? step : place);
    if (spelling.accidental && style_.accidental_reach != AccidentalReach::own_note) {
        held = {.bar = bar, .semitones = *spelling.accidental};
    }
    const int alteration = spelling.accidental.value_or(
        held.bar == bar ? held.semitones : style_.key.alterations.at(step));
    return notation::checked_pitch(natural + alteration + style_.transposition.total());
}

void Voice::add_note(const Spelling& spelling) {
    const std::uint8_t pitch = pitch_of(spelling);
    staff_.notes.push_back(
        {.onset = cursor_,
         .length = checked_time(spelling.units * static_cast<double>(style_.unit_length)),
         .pitch = pitch,
         .velocity = velocity_});
    limits::notes.check(staff_.notes.size());
}

void Voice::write_pending_signs() {
    if (at_barline()) bar_.signature = style_.signature;
    if (written_key_ != style_.key.sign) {
        written_key_ = style_.key.sign;
        staff_.signs.push_back({.onset = cursor_, .what = style_.key.sign});
    }
    if (const auto tempo = std::exchange(style_.tempo, std::nullopt)) {
        staff_.signs.push_back({.onset = cursor_, .what = *tempo});
    }
}

void Voice::advance(double units, double stretch) {
    write_pending_signs();
    if (tuplet_notes_ > 0) {
        --tuplet_notes_;
        stretch *= tuplet_stretch_;
    }
    const notation::Time length = checked_time(units * static_cast<double>(style_.unit_length));
    // The standard leaves a broken rhythm between unequal notes undefined. Ignoring it, as abc2midi
    // does, keeps the bar's length.
    const double before = std::exchange(broken_stretch_, 1);
    if (before != 1 && previous_length_ > 0 &&
        previous_length_ == checked_time(static_cast<double>(length) * stretch)) {
        move_onset(before);
        stretch *= 2 - before;
    }
    previous_ = {.begin = previous_.end, .end = staff_.notes.size()};
    previous_length_ = length;
    signs_before_ = staff_.signs.size();
    cursor_ += length;
    stretch_previous(stretch);
}

/// Stretches the note before, and moves what has been written after it.
void Voice::move_onset(double stretch) {
    const notation::Time from = cursor_;
    stretch_previous(stretch);
    for (notation::WrittenNote& note : std::span(staff_.notes).subspan(previous_.end))
        note.onset = cursor_;
    for (notation::Sign& sign : std::span(staff_.signs).subspan(signs_before_))
        sign.onset += cursor_ - from;
}

void Voice::stretch_previous(double stretch) {
    if (stretch != 1) {
        for (std::size_t index = previous_.begin; index < previous_.end; ++index) {
            notation::Time& length = staff_.notes[index].length;
            length = checked_time(static_cast<double>(length) * stretch);
        }
        cursor_ -= previous_length_;
        previous_length_ = checked_time(static_cast<double>(previous_length_) * stretch);
        cursor_ += previous_length_;
    }
    limits::quarters.check(static_cast<std::size_t>(cursor_ / notation::quarter_note));
}

void Voice::rest_for_bars(int bars) {
    advance(0);
    cursor_ = checked_time(static_cast<double>(cursor_) +
                           (static_cast<double>(style_.signature.bar_length()) * bars));
}

void Voice::tie() {
    if (staff_.notes.size() > previous_.end) {
        staff_.notes.back().tied = true;
    } else if (std::exchange(last_tied_, previous_.end) != previous_.end) {
        for (std::size_t index = previous_.begin; index < previous_.end; ++index) {
            staff_.notes[index].tied = true;
        }
    }
}

void Voice::start_tuplet(double stretch, int notes) {
    tuplet_stretch_ = stretch;
    tuplet_notes_ = notes;
}

void Voice::overlay() {
    bar_.length = std::max(bar_.length, std::exchange(cursor_, 0));
    previous_length_ = 0;
}

void Voice::add_chord_symbol(const notation::ChordSign& chord) {
    // Of two symbols on one note, the second is an alternative.
    if (std::exchange(last_chord_symbol_, {staff_.bars.size(), cursor_}) !=
        std::pair(staff_.bars.size(), cursor_)) {
        staff_.signs.push_back({.onset = cursor_, .what = chord});
    }
}

/// A barline with no time since the last makes no bar: ":|" and "|:" are often written apart.
void Voice::close_bar() {
    overlay();
    if (bar_.length > 0) {
        staff_.close_bar(bar_);
        bar_.length = 0;
        bar_.route.starts_repeat = false;
    }
}

void Voice::add_barline(const Barline& barline) {
    close_bar();
    if (barline.times > 0 && !staff_.bars.empty()) repeats_.end_repeat(staff_.bars, barline.times);
    if (barline.starts_repeat) {
        repeats_.start_repeat(staff_.bars);
        bar_.route.starts_repeat = true;
    } else if (barline.is_double) {
        repeats_.double_bar(staff_.bars);
    }
    if (barline.times > 0 || barline.starts_repeat || barline.is_double) bar_.route.endings = 0;
}

void Voice::start_ending(std::uint32_t endings) {
    close_bar();
    repeats_.start_ending(staff_.bars, endings);
    bar_.route.endings = endings;
}

void Voice::set_section(char section) {
    close_bar();
    bar_.section = section;
    bar_.route.endings = 0;
    repeats_ = RepeatSigns(staff_.bars.size());
}

notation::Staff Voice::finish() && {
    close_bar();
    staff_.program = style_.program;
    staff_.drums = style_.drums;
    return std::move(staff_);
}

} // namespace rostrum::formats::abc
