#include "formats/abc/voice.hpp"

#include "formats/limits.hpp"

#include <utility>

namespace rostrum::formats::abc {

using notation::checked_time;

Voice::Voice(std::string_view id, Style style, TuneState& tune)
    : id_(id), style_(std::move(style)), tune_(&tune) {
    // A folk tune fits into this room.
    part_.notes.reserve(256);
    part_.bars.reserve(40);
}

int Voice::alteration_of(const Spelling& spelling) {
    const AccidentalReach reach = style_.accidental_reach.value_or(
        tune_->is_converted ? AccidentalReach::own_octave : AccidentalReach::all_octaves);
    const auto step = static_cast<std::size_t>(spelling.step);
    Accidental& held =
        accidentals_.at(reach == AccidentalReach::all_octaves ? step : spelling.place());
    if (spelling.accidental && reach != AccidentalReach::own_note) {
        held = {.scope = scope_, .semitones = *spelling.accidental};
    }
    return spelling.accidental.value_or(held.scope == scope_ ? held.semitones
                                                             : style_.key.alterations.at(step));
}

/// The note whose tie reaches a note that is written next on this line or space.
const notation::WrittenNote* Voice::tied_note_at(std::size_t place) const {
    if (last_note_at_.at(place) == 0) return nullptr;
    const std::size_t index = last_note_at_.at(place) - 1;
    const notation::WrittenNote& note = part_.notes[index];
    if (note.tie == notation::Tie::none || index >= previous_.end) return nullptr;
    const bool in_this_bar = part_.bars.empty() || index >= part_.bars.back().notes.end;
    if (in_this_bar && note.onset >= cursor_) return nullptr; // It is in another overlay.
    if (index >= previous_.begin) return &note;
    if (!in_this_bar && index < part_.bars.back().notes.begin) return nullptr;
    // Converters write the ties of an arpeggio, where others mistake a tie for a slur.
    const bool ends_its_bar = !in_this_bar && note.onset + note.length >= part_.bars.back().length;
    return tune_->is_converted || (ends_its_bar && cursor_ == 0) ? &note : nullptr;
}

void Voice::add_note(const Spelling& spelling, double units) {
    limits::notes.check(++tune_->notes);
    const std::size_t place = spelling.place();
    const notation::WrittenNote* const tied = tied_note_at(place);
    int pitch = 60 + (12 * spelling.octave) + notation::semitones_of_step(spelling.step) +
                alteration_of(spelling) + style_.transposition();
    if (tied != nullptr && !spelling.accidental) pitch = tied->pitch; // It carries its accidental.
    const bool is_drum = style_.is_drums();
    if (is_drum) {
        const auto drum = style_.drums.find({place, spelling.accidental.value_or(0)});
        if (drum != style_.drums.end()) pitch = drum->second;
    }
    part_.notes.push_back({.onset = cursor_,
                           .length = checked_time(units * static_cast<double>(style_.unit_length)),
                           .pitch = notation::checked_pitch(pitch),
                           .velocity = velocity_,
                           .continues_tie = tied != nullptr,
                           .is_drum = is_drum});
    last_note_at_.at(place) = static_cast<std::uint32_t>(part_.notes.size());
}

void Voice::write_pending_signs() {
    if (at_barline()) {
        bar_.signature = style_.signature();
        bar_.is_measured = style_.metre.has_value();
        bar_.marks.states_metre = std::exchange(style_.has_new_metre, false);
        bar_.marks.states_tempo = style_.tempo.has_value();
    }
    if (std::exchange(style_.has_new_key, false)) {
        part_.signs.push_back(
            {.onset = cursor_, .what = style_.key.sign.transposed(style_.transposition())});
    }
    if (style_.tempo) {
        part_.signs.push_back({.onset = cursor_, .what = *style_.tempo});
        style_.tempo.reset();
    }
}

void Voice::advance(double units, double stretch) {
    if (at_barline() || style_.has_new_key || style_.tempo) write_pending_signs();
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
    previous_ = {.begin = previous_.end, .end = static_cast<std::uint32_t>(part_.notes.size())};
    previous_length_ = length;
    signs_before_ = part_.signs.size();
    cursor_ += length;
    stretch_previous(stretch);
}

/// Stretches the note before, and moves what has been written after it.
void Voice::move_onset(double stretch) {
    const notation::Time from = cursor_;
    stretch_previous(stretch);
    for (notation::WrittenNote& note : std::span(part_.notes).subspan(previous_.end))
        note.onset = cursor_;
    for (notation::Sign& sign : std::span(part_.signs).subspan(signs_before_))
        sign.onset += cursor_ - from;
}

void Voice::stretch_previous(double stretch) {
    if (stretch != 1) {
        for (std::size_t index = previous_.begin; index < previous_.end; ++index) {
            notation::Time& length = part_.notes[index].length;
            length = checked_time(static_cast<double>(length) * stretch);
        }
        cursor_ -= previous_length_;
        previous_length_ = checked_time(static_cast<double>(previous_length_) * stretch);
        cursor_ += previous_length_;
    }
    limits::quarters.check(static_cast<std::size_t>(cursor_ / notation::quarter_note));
}

void Voice::rest_for_bars(int bars) {
    for (int bar = 0; bar < bars; ++bar) {
        if (bar > 0) close_bar();
        advance(0);
        cursor_ += style_.signature().bar_length();
    }
}

void Voice::tie() {
    if (part_.notes.size() > previous_.end) {
        part_.notes.back().tie = notation::Tie::sounded;
    } else if (std::exchange(last_tied_, previous_.end) != previous_.end) {
        for (std::size_t index = previous_.begin; index < previous_.end; ++index) {
            part_.notes[index].tie = notation::Tie::sounded;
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
    ++scope_;
}

void Voice::add_chord_symbol(const notation::ChordSign& chord) {
    // Of two symbols on one note, the second is an alternative.
    if (std::exchange(last_chord_symbol_, {part_.bars.size(), cursor_}) !=
        std::pair(part_.bars.size(), cursor_)) {
        part_.signs.push_back({.onset = cursor_, .what = chord.transposed(style_.transposition())});
    }
}

void Voice::add_pedal(bool down) {
    part_.signs.push_back({.onset = cursor_, .what = notation::PedalSign{.down = down}});
}

void Voice::add_mark(notation::Mark mark) {
    const bool is_target = mark == notation::Mark::segno || mark == notation::Mark::coda;
    const bool is_late = style_.signature().is_in_second_half(cursor_);
    (is_target && is_late ? next_marks_ : bar_.marks).add(mark);
}

void Voice::append_bar() {
    limits::bars.check(++tune_->bars);
    part_.close_bar(bar_);
    bar_.length = 0;
    bar_.marks = std::exchange(next_marks_, {});
}

/// A barline with no time since the last makes no bar: ":|" and "|:" are often written apart.
void Voice::close_bar() {
    overlay();
    if (bar_.length > 0) return append_bar();
    if (part_.bars.empty()) return;
    // A jump that is written after a barline, with no note to stand on, belongs to the bar before.
    part_.bars.back().marks.merge({.to_coda = std::exchange(bar_.marks.to_coda, 0),
                                   .dal_segno = std::exchange(bar_.marks.dal_segno, 0),
                                   .da_capo = std::exchange(bar_.marks.da_capo, false),
                                   .fine = std::exchange(bar_.marks.fine, false)});
}

void Voice::add_barline(const Barline& barline) {
    close_bar();
    if (!part_.bars.empty()) {
        notation::Navigation& before = part_.bars.back().marks;
        before.times = std::max(before.times, barline.times);
        if (!barline.starts_repeat) before.barline = std::max(before.barline, barline.style);
    }
    if (barline.starts_repeat) bar_.marks.starts_repeat = true;
    if (barline.times > 0 || barline.starts_repeat ||
        barline.style != notation::BarlineStyle::single)
        in_ending_ = false;
}

/// Some collections, such as Essen's, give each phrase a line and put no barline at its end.
void Voice::break_line(std::string_view line) {
    if (at_barline() && part_.bars.empty()) return;
    const char first = Scanner(line).peek();
    if (at_barline() || first == '|' || first == ':') {
        ++closed_lines_;
        return;
    }
    ++open_lines_;
    const bool starts_with_note =
        is_note_letter(first) || std::string_view("^_=z(").find(first) != std::string_view::npos;
    if (starts_with_note && bar_.is_measured && cursor_ == bar_.signature.bar_length()) close_bar();
}

void Voice::start_ending(notation::Passes endings) {
    close_bar();
    bar_.marks.endings = endings;
    in_ending_ = true;
}

void Voice::set_section(char section) {
    close_bar();
    bar_.section = section;
}

void Voice::skip_to_bar(std::size_t count) {
    if (bar_count() < count) close_bar();
    while (bar_count() < count) append_bar();
}

/// Whether the voice stops where more must follow.
bool Voice::is_cut_short() const {
    if (tuplet_notes_ > 0 || broken_stretch_ != 1) return true;
    if (at_barline()) {
        return bar_.marks.endings != notation::every_pass ||
               last_chord_symbol_ == std::pair(part_.bars.size(), cursor_);
    }
    // People may leave out the last barline, but only of a bar that is full or that the pickup
    // fills, and in all but the shortest tunes only after a whole number of four-bar phrases.
    if (!bar_.is_measured || (open_lines_ > 1 && closed_lines_ == 0)) return false;
    const notation::Time full = bar_.signature.bar_length();
    const notation::Time missing = full - std::max(bar_.length, cursor_);
    if (missing > 0 && (part_.bars.empty() || missing != part_.bars.front().length)) return true;
    std::size_t strain = 1;
    for (const notation::WrittenBar& bar : part_.bars) {
        const bool ends_strain =
            bar.marks.times > 0 || bar.marks.barline != notation::BarlineStyle::single;
        strain = ends_strain ? 1 : strain + (2 * bar.length > full ? 1 : 0);
    }
    return part_.bars.size() > 4 && strain % 4 != 0;
}

notation::Part Voice::finish() && {
    if (is_cut_short()) report(Fault::truncated);
    close_bar();
    part_.program = style_.program;
    return std::move(part_);
}

} // namespace rostrum::formats::abc
