#include "formats/musicxml/part.hpp"

#include "formats/limits.hpp"
#include "formats/musicxml/values.hpp"
#include "formats/notation/repeats.hpp"
#include "formats/text.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace rostrum::formats::musicxml {
namespace {

using notation::Route;
using notation::Time;

bool has_attribute(pugi::xml_node node, const char* name, std::string_view value) {
    return node.attribute(name).value() == value;
}

/// MusicXML states loudness in percent of a forte, which is velocity 90.
std::uint8_t velocity_of(pugi::xml_attribute dynamics, std::uint8_t fallback) {
    const auto percent = to_number(dynamics.value());
    return percent ? static_cast<std::uint8_t>(std::clamp((*percent * 0.9) + 0.5, 1.0, 127.0))
                   : fallback;
}

/// The children of a `<note>` that bear on its sound, found in one pass.
struct NoteElement {
    pugi::xml_node pitch, unpitched, duration, instrument;
    bool in_chord = false;
    bool grace = false;
    bool cue = false;
    bool tied = false;

    explicit NoteElement(pugi::xml_node note) {
        for (pugi::xml_node child = note.first_child(); !child.empty();
             child = child.next_sibling()) {
            const std::string_view name = child.name();
            if (name == "pitch") {
                pitch = child;
            } else if (name == "duration") {
                duration = child;
            } else if (name == "unpitched") {
                unpitched = child;
            } else if (name == "instrument") {
                instrument = child;
            } else if (name == "tie") {
                tied = tied || has_attribute(child, "type", "start");
            } else if (name == "notations") {
                tied = tied || !child.find_child_by_attribute("tied", "type", "start").empty();
            } else {
                in_chord = in_chord || name == "chord";
                grace = grace || name == "grace";
                cue = cue || name == "cue";
            }
        }
    }
};

class PartReader {
public:
    explicit PartReader(pugi::xml_node listing) {
        staff_.name = listing.child_value("part-name");
        const pugi::xml_node first = listing.child("midi-instrument");
        staff_.program = std::clamp(to_integer(first.child_value("midi-program"), 1) - 1, 0, 127);
        for (const pugi::xml_node instrument : listing.children("midi-instrument")) {
            if (const int key = to_integer(instrument.child_value("midi-unpitched")); key > 0) {
                drum_keys_.emplace(instrument.attribute("id").value(), key - 1);
            }
        }
    }

    void read_measure(pugi::xml_node measure) {
        bar_.length = cursor_ = chord_onset_ = 0;
        bar_.route = std::exchange(next_route_, {.endings = next_route_.endings});
        for (pugi::xml_node child = measure.first_child(); !child.empty();
             child = child.next_sibling()) {
            read_element(child);
            bar_.length = std::max(bar_.length, cursor_);
        }
        staff_.close_bar(bar_);
    }

    notation::Staff finish() && {
        staff_.drums = 2 * unpitched_notes_ > staff_.notes.size();
        return std::move(staff_);
    }

private:
    void read_element(pugi::xml_node element) {
        const std::string_view name = element.name();
        if (name == "note") {
            read_note(element);
        } else if (name == "backup") {
            move_cursor(-length_of(element.child("duration")));
        } else if (name == "forward") {
            move_cursor(length_of(element.child("duration")));
        } else if (name == "attributes") {
            read_attributes(element);
        } else if (name == "direction") {
            read_direction(element);
        } else if (name == "sound") {
            read_sound(element);
        } else if (name == "barline") {
            read_barline(element);
        } else if (name == "harmony") {
            if (const auto chord = read_harmony(element)) {
                const Time onset = std::max<Time>(cursor_ + length_of(element.child("offset")), 0);
                staff_.signs.push_back({.onset = onset, .what = *chord});
            }
        }
    }

    [[nodiscard]] Time length_of(pugi::xml_node duration) const {
        return notation::checked_time(to_number(duration.child_value()).value_or(0) *
                                      notation::quarter_note / divisions_);
    }

    void move_cursor(Time step) {
        cursor_ = std::max<Time>(cursor_ + step, 0);
        limits::quarters.check(static_cast<std::size_t>(cursor_ / notation::quarter_note));
    }

    void read_note(pugi::xml_node node) {
        const NoteElement note(node);
        if (note.grace) return;
        const Time length = std::max<Time>(length_of(note.duration), 0);
        if (!note.in_chord) {
            chord_onset_ = cursor_;
            move_cursor(length);
        }
        if (note.cue || (note.pitch.empty() && note.unpitched.empty())) return;
        staff_.notes.push_back({.onset = chord_onset_,
                                .length = length,
                                .pitch = notation::checked_pitch(pitch_of(note)),
                                .velocity = velocity_of(node.attribute("dynamics"), velocity_),
                                .tied = note.tied});
        limits::notes.check(staff_.notes.size());
    }

    int pitch_of(const NoteElement& note) {
        if (!note.pitch.empty()) {
            const int octave = to_integer(note.pitch.child_value("octave"), 4);
            return to_pitch(note.pitch.child_value("step"), note.pitch.child_value("alter"),
                            octave) +
                   transposition_;
        }
        ++unpitched_notes_;
        constexpr int snare_drum = 38;
        const auto key = note.instrument.empty()
                             ? drum_keys_.begin()
                             : drum_keys_.find(note.instrument.attribute("id").value());
        return key == drum_keys_.end() ? snare_drum : key->second;
    }

    void read_attributes(pugi::xml_node attributes) {
        divisions_ = to_number(attributes.child_value("divisions")).value_or(divisions_);
        if (divisions_ <= 0) throw FormatError("<divisions> is not positive");
        bar_.signature = read_time(attributes.child("time")).value_or(bar_.signature);
        if (const pugi::xml_node transpose = attributes.child("transpose")) {
            transposition_ = to_integer(transpose.child_value("chromatic")) +
                             (12 * to_integer(transpose.child_value("octave-change")));
        }
        if (const pugi::xml_node fifths = attributes.child("key").child("fifths")) {
            int sharps = to_integer(fifths.child_value());
            if (transposition_ % 12 != 0 || std::abs(sharps) > 7) {
                sharps = ((((sharps + (7 * (transposition_ % 12)) + 5) % 12) + 12) % 12) - 5;
            }
            const bool minor = std::string_view(fifths.parent().child_value("mode")) == "minor";
            staff_.signs.push_back(
                {.onset = cursor_, .what = notation::KeySign{.sharps = sharps, .minor = minor}});
        }
    }

    void read_direction(pugi::xml_node direction) {
        for (const pugi::xml_node type : direction.children("direction-type")) {
            if (const auto tempo = read_metronome(type.child("metronome"))) {
                staff_.signs.push_back({.onset = cursor_, .what = *tempo});
            }
            const std::string_view pedal = type.child("pedal").attribute("type").value();
            if (pedal == "stop" || pedal == "change") {
                staff_.signs.push_back(
                    {.onset = cursor_, .what = notation::PedalSign{.down = false}});
            }
            if (pedal == "start" || pedal == "change") {
                staff_.signs.push_back(
                    {.onset = cursor_, .what = notation::PedalSign{.down = true}});
            }
        }
        read_sound(direction.child("sound"));
    }

    void read_sound(pugi::xml_node sound) {
        if (const double tempo = to_number(sound.attribute("tempo").value()).value_or(0);
            tempo > 0) {
            staff_.signs.push_back(
                {.onset = cursor_, .what = notation::TempoSign{.quarters_per_minute = tempo}});
        }
        velocity_ = velocity_of(sound.attribute("dynamics"), velocity_);
        Route& route = bar_.route;
        route.segno = route.segno || !sound.attribute("segno").empty();
        route.fine = route.fine || !sound.attribute("fine").empty();
        route.to_coda = route.to_coda || !sound.attribute("tocoda").empty();
        if (has_attribute(sound, "dacapo", "yes")) {
            route.jump = Route::Jump::to_start;
        } else if (!sound.attribute("dalsegno").empty()) {
            route.jump = Route::Jump::to_segno;
        }
    }

    void read_barline(pugi::xml_node barline) {
        const bool on_left = has_attribute(barline, "location", "left");
        const pugi::xml_node repeat = barline.child("repeat");
        if (has_attribute(repeat, "direction", "forward")) {
            (cursor_ == 0 ? bar_.route : next_route_).starts_repeat = true;
        } else if (has_attribute(repeat, "direction", "backward")) {
            Route& ended = on_left && !staff_.bars.empty() ? staff_.bars.back().route : bar_.route;
            ended.times = std::max(to_integer(repeat.attribute("times").value(), 2), 1);
        }
        const pugi::xml_node ending = barline.child("ending");
        if (has_attribute(ending, "type", "start")) {
            next_route_.endings = bar_.route.endings =
                notation::parse_endings(ending.attribute("number").value());
        } else if (!ending.empty() || bar_.route.times > 0) {
            next_route_.endings = 0;
        }
    }

    notation::Staff staff_;
    notation::WrittenBar bar_;
    Route next_route_;
    std::map<std::string_view, int> drum_keys_;
    std::size_t unpitched_notes_ = 0;
    double divisions_ = 1;
    Time cursor_ = 0;
    Time chord_onset_ = 0;
    int transposition_ = 0;
    std::uint8_t velocity_ = notation::default_velocity;
};

} // namespace

notation::Staff read_part(pugi::xml_node listing, std::span<const pugi::xml_node> measures) {
    PartReader reader(listing);
    for (std::size_t index = 0; index < measures.size(); ++index) {
        try {
            reader.read_measure(measures[index]);
        } catch (const FormatError& error) {
            throw FormatError("part " + excerpt(listing.attribute("id").value()) + ", measure " +
                              std::to_string(index + 1) + ": " + error.what());
        }
    }
    return std::move(reader).finish();
}

} // namespace rostrum::formats::musicxml
