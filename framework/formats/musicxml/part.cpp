#include "formats/musicxml/part.hpp"

#include "formats/limits.hpp"
#include "formats/musicxml/directions.hpp"
#include "formats/musicxml/harmony.hpp"
#include "formats/musicxml/staves.hpp"
#include "formats/musicxml/values.hpp"
#include "formats/scanner.hpp"
#include "formats/text.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace rostrum::formats::musicxml {
namespace {

using notation::Tie;
using notation::WrittenNote;

/// The children of a `<note>` that bear on its sound, found in one pass.
struct NoteElement {
    pugi::xml_node pitch, unpitched, duration, instrument, staff;
    bool in_chord = false;
    bool grace = false;
    bool cue = false;
    bool continues_tie = false;
    Tie tie = Tie::none;
    notation::Passes tie_passes = notation::every_pass;

    explicit NoteElement(pugi::xml_node note) {
        for (pugi::xml_node child = note.first_child(); !child.empty();
             child = child.next_sibling()) {
            // Most children are about print alone, and their first letters rule them out.
            const char* const start = child.name();
            if (start[0] == 'v' || start[0] == 'b' || start[0] == 'l' || start[0] == 'a') continue;
            const std::string_view name = start;
            if (name == "pitch") {
                pitch = child;
            } else if (name == "duration") {
                duration = child;
            } else if (name == "staff") {
                staff = child;
            } else if (name == "unpitched") {
                unpitched = child;
            } else if (name == "instrument") {
                instrument = child;
            } else if (name == "tie") {
                read_sounded_tie(child);
            } else if (name == "notations") {
                read_drawn_ties(child);
            } else {
                in_chord = in_chord || name == "chord";
                grace = grace || name == "grace";
                cue = cue || name == "cue";
            }
        }
    }

private:
    void read_sounded_tie(pugi::xml_node element) {
        if (has_attribute(element, "type", "start")) {
            tie = Tie::sounded;
            tie_passes = notation::parse_passes(element.attribute("time-only").value());
        } else {
            continues_tie = true;
        }
    }

    void read_drawn_ties(pugi::xml_node notations) {
        for (const pugi::xml_node tied : notations.children("tied")) {
            if (has_attribute(tied, "type", "start")) tie = std::max(tie, Tie::drawn);
            if (has_attribute(tied, "type", "stop")) continues_tie = true;
        }
    }
};

/// How MIDI plays one instrument of a part.
struct MidiInstrument {
    int drum = 38; ///< The key of an unpitched note. It is a snare drum if none is stated.
    bool is_on_drum_channel = false;
};

class PartReader {
public:
    PartReader(pugi::xml_node listing, bool plays_cue_notes) : plays_cue_notes_(plays_cue_notes) {
        state_.part.name = listing.child_value("part-name");
        const pugi::xml_node first = listing.child("midi-instrument");
        state_.part.program =
            std::clamp(to_integer(first.child_value("midi-program"), 1) - 1, 0, 127);
        for (const pugi::xml_node element : listing.children("midi-instrument")) {
            MidiInstrument& instrument = instruments_[element.attribute("id").value()];
            instrument.is_on_drum_channel = to_integer(element.child_value("midi-channel")) == 10;
            const int key = to_integer(element.child_value("midi-unpitched"));
            if (key > 0) instrument.drum = key - 1;
            if (element == first) first_instrument_ = instrument;
            if (key > 0 && !first_drum_) first_drum_ = instrument.drum;
        }
    }

    void read_measure(pugi::xml_node measure, bool is_implicit, bool starts_movement) {
        notation::WrittenBar& bar = state_.bar;
        bar.length = state_.cursor = chord_onset_ = 0;
        bar.full_voices = 0;
        bar.marks = std::exchange(state_.next_marks, {.endings = state_.next_marks.endings});
        if (starts_movement) {
            bar.marks.starts_movement = true;
            bar.marks.endings = state_.next_marks.endings = notation::every_pass;
        }
        const std::size_t first_note = state_.part.notes.size();
        for (pugi::xml_node child = measure.first_child(); !child.empty();
             child = child.next_sibling()) {
            read_element(child);
        }
        end_voice();
        if (!tablature_.empty()) add_tablature(first_note);
        bar.is_measured = has_metre_ && !is_implicit;
        state_.part.close_bar(bar);
    }

    [[nodiscard]] bool is_lone_copy() const { return staves_.is_lone_copy(); }
    notation::Part finish() && { return std::move(state_.part); }

private:
    void read_element(pugi::xml_node element) {
        const std::string_view name = element.name();
        if (name == "note") {
            read_note(element);
        } else if (name == "backup") {
            end_voice();
            move_cursor(-state_.length_of(element.child("duration")));
        } else if (name == "forward") {
            move_cursor(state_.length_of(element.child("duration")));
        } else if (name == "attributes") {
            read_attributes(element);
        } else if (name == "direction") {
            read_direction(element, state_);
        } else if (name == "sound") {
            read_sound(element, state_);
        } else if (name == "barline") {
            read_barline(element, state_);
        } else if (name == "harmony") {
            if (const auto chord = read_harmony(element)) {
                state_.part.signs.push_back(
                    {.onset = state_.onset_with(element.child("offset")),
                     .what = chord->transposed(staves_.of(element.child("staff")).transposition)});
            }
        }
    }

    void move_cursor(notation::Time step) {
        state_.cursor = std::max<notation::Time>(state_.cursor + step, 0);
        limits::quarters.check(static_cast<std::size_t>(state_.cursor / notation::quarter_note));
    }

    void end_voice() {
        notation::WrittenBar& bar = state_.bar;
        if (notation::nearly_equal(state_.cursor, bar.length)) {
            ++bar.full_voices;
        } else if (state_.cursor > bar.length) {
            bar.full_voices = 1;
        }
        bar.length = std::max(bar.length, state_.cursor);
    }

    void read_note(pugi::xml_node node) {
        const NoteElement element(node);
        if (element.grace) return;
        const auto length = std::max<notation::Time>(state_.length_of(element.duration), 0);
        if (!element.in_chord) {
            chord_onset_ = state_.cursor;
            move_cursor(length);
        }
        const Staff& staff = staves_.of(element.staff);
        if ((element.pitch.empty() && element.unpitched.empty()) ||
            (element.cue && !plays_cue_notes_) || (staff.is_alternative && staves_.are_several())) {
            return;
        }
        WrittenNote note{.onset = chord_onset_,
                         .length = length,
                         .velocity = state_.velocity,
                         .tie = element.tie,
                         .continues_tie = element.continues_tie};
        if (const auto dynamics = node.attribute("dynamics"))
            note.velocity = to_velocity(dynamics, note.velocity);
        if (const auto passes = node.attribute("time-only"))
            note.passes = notation::parse_passes(passes.value());
        set_pitch(element, staff, note);
        add(note, element, staff);
        if (staff.doubling != 0 && !note.is_drum) {
            note.pitch = notation::checked_pitch(note.pitch + staff.doubling);
            add(note, element, staff);
        }
    }

    void set_pitch(const NoteElement& element, const Staff& staff, WrittenNote& note) const {
        const auto named = element.instrument.empty()
                               ? instruments_.end()
                               : instruments_.find(element.instrument.attribute("id").value());
        const bool is_named = named != instruments_.end();
        const MidiInstrument& instrument = is_named ? named->second : first_instrument_;
        note.is_drum =
            element.pitch.empty() || staff.is_percussion || instrument.is_on_drum_channel;
        if (element.pitch.empty()) {
            note.pitch = notation::checked_pitch(is_named ? instrument.drum
                                                          : first_drum_.value_or(instrument.drum));
        } else {
            note.pitch = notation::checked_pitch(
                to_pitch(element.pitch.child_value("step"), element.pitch.child_value("alter"),
                         to_integer(element.pitch.child_value("octave"), 4)) +
                staff.transposition);
        }
    }

    void add(WrittenNote note, const NoteElement& element, const Staff& staff) {
        auto& notes = staff.has_tab_clef ? tablature_ : state_.part.notes;
        // A note that is tied on some passes alone is written as two that take turns.
        if (element.tie_passes != notation::every_pass && note.passes == notation::every_pass &&
            ~element.tie_passes != notation::every_pass) {
            notes.push_back(note);
            notes.back().passes = element.tie_passes;
            note.passes = ~element.tie_passes;
            note.tie = Tie::none;
        }
        notes.push_back(note);
        limits::notes.check(notes.size());
    }

    /// A tablature most often shows the notes of the staff above it again.
    void add_tablature(std::size_t first_note) {
        auto& notes = state_.part.notes;
        drop_doubles(tablature_, std::span(notes).subspan(first_note));
        notes.insert(notes.end(), tablature_.begin(), tablature_.end());
        tablature_.clear();
    }

    void read_attributes(pugi::xml_node attributes) {
        state_.divisions =
            to_number(attributes.child_value("divisions")).value_or(state_.divisions);
        if (state_.divisions <= 0) throw FormatError("<divisions> is not positive");
        if (const pugi::xml_node time = attributes.child("time")) {
            const auto signature = read_time(time);
            has_metre_ = signature.has_value();
            state_.bar.signature = signature.value_or(state_.bar.signature);
            state_.bar.marks.states_metre = true;
        }
        staves_.read(attributes);
        if (const pugi::xml_node fifths = attributes.child("key").child("fifths")) {
            const auto mode = notation::find_mode(fifths.parent().child_value("mode"));
            const auto key = notation::KeySign::of(to_integer(fifths.child_value()),
                                                   mode.value_or(notation::Mode{}));
            state_.part.signs.push_back(
                {.onset = state_.cursor, .what = key.transposed(staves_.of({}).transposition)});
        }
    }

    PartState state_;
    Staves staves_;
    std::map<std::string_view, MidiInstrument> instruments_;
    MidiInstrument first_instrument_;
    std::optional<int> first_drum_;
    std::vector<WrittenNote> tablature_; ///< The notes of this measure on tablature staves.
    notation::Time chord_onset_ = 0;
    bool has_metre_ = false;
    bool plays_cue_notes_;
};

/// In a timewise score the measure is the parent of what a part has in it.
pugi::xml_node measure_element(pugi::xml_node content) {
    return std::string_view(content.name()) == "measure" ? content : content.parent();
}

std::optional<int> measure_number(pugi::xml_node content) {
    Scanner in(measure_element(content).attribute("number").value());
    const auto number = in.number();
    return in.done() ? number : std::nullopt;
}

/// Each movement counts its measures from 0 or 1. A single measure that is left out of the count
/// may be numbered 0 too.
bool restarts_count(std::span<const pugi::xml_node> from_here, int number_before) {
    const int number = measure_number(from_here.front()).value_or(number_before);
    if (number > 1 || number >= number_before) return false;
    return from_here.size() == 1 || measure_number(from_here[1]).value_or(0) <= number + 1;
}

bool has_same_notes(const notation::Part& a, const notation::Part& b) {
    std::vector<WrittenNote> own;
    for (std::size_t bar = 0; bar < a.bars.size() && own.empty(); ++bar) {
        const auto notes = a.bars[bar].notes.of(a.notes);
        own.assign(notes.begin(), notes.end());
        if (bar < b.bars.size()) drop_doubles(own, b.bars[bar].notes.of(b.notes));
    }
    return own.empty();
}

} // namespace

void read_part(const PartElements& elements, bool plays_cue_notes,
               std::vector<notation::Part>& parts) {
    PartReader reader(elements.listing, plays_cue_notes);
    const std::span<const pugi::xml_node> measures = elements.measures;
    int number = 0;
    for (std::size_t index = 0; index < measures.size(); ++index) {
        try {
            reader.read_measure(measures[index],
                                has_attribute(measure_element(measures[index]), "implicit", "yes"),
                                restarts_count(measures.subspan(index), number));
        } catch (const FormatError& error) {
            throw FormatError("part " + excerpt(elements.listing.attribute("id").value()) +
                              ", measure " + std::to_string(index + 1) + ": " + error.what());
        }
        number = measure_number(measures[index]).value_or(number);
    }
    const bool may_be_copy = reader.is_lone_copy() && !parts.empty();
    notation::Part part = std::move(reader).finish();
    if (!may_be_copy || !has_same_notes(part, parts.back())) parts.push_back(std::move(part));
}

} // namespace rostrum::formats::musicxml
