#include "formats/musicxml/directions.hpp"

#include "formats/musicxml/values.hpp"

#include <algorithm>

namespace rostrum::formats::musicxml {
namespace {

using notation::Mark;
using notation::Navigation;
using notation::Time;

/// Equal names give equal labels, which all lie above `unnamed`.
notation::Label label_of(pugi::xml_attribute name) {
    unsigned hash = 0;
    for (const char c : std::string_view(name.value()))
        hash = (hash * 31) + static_cast<unsigned char>(c);
    return static_cast<notation::Label>(notation::unnamed + 1 + (hash % 65'521));
}

/// Reads one direction or sound, whose signs share an onset and the passes on which they hold.
class DirectionReader {
public:
    DirectionReader(pugi::xml_node sound, pugi::xml_node offset, PartState& state)
        : sound_(sound), state_(state), marks_(state.bar.marks),
          onset_(state.onset_with(sound.child("offset").empty() ? offset : sound.child("offset"))),
          passes_(notation::parse_passes(sound.attribute("time-only").value())) {}

    /// What is printed is played only where the sound says nothing of it.
    void read(pugi::xml_node direction) {
        const bool sound_navigates = read_jumps();
        for (const pugi::xml_node type : direction.children("direction-type")) {
            for (const pugi::xml_node element : type.children()) {
                const std::string_view name = element.name();
                if (name == "metronome") {
                    if (const auto tempo = read_metronome(element)) add_tempo(*tempo);
                } else if (name == "pedal") {
                    read_pedal(element);
                } else if (!sound_navigates) {
                    read_printed_mark(name, element);
                }
            }
        }
        if (const double tempo = to_number(sound_.attribute("tempo").value()).value_or(0);
            tempo > 0) {
            add_tempo({.quarters_per_minute = tempo});
        }
        state_.velocity = to_velocity(sound_.attribute("dynamics"), state_.velocity);
        const std::string_view damper = sound_.attribute("damper-pedal").value();
        if (!damper.empty() && !has_damper_) {
            add_damper(damper == "yes" || (damper != "no" && to_integer(damper) >= 50));
        }
    }

private:
    void add_tempo(const notation::TempoSign& tempo) {
        state_.part.signs.push_back({.onset = onset_, .what = tempo, .passes = passes_});
        marks_.states_tempo = marks_.states_tempo || onset_ == 0;
    }

    void add_damper(bool down) {
        state_.part.signs.push_back(
            {.onset = onset_, .what = notation::PedalSign{.down = down}, .passes = passes_});
        has_damper_ = true;
    }

    void read_pedal(pugi::xml_node pedal) {
        const std::string_view type = pedal.attribute("type").value();
        auto is_sostenuto = state_.is_sostenuto[static_cast<std::size_t>(
            std::clamp(pedal.attribute("number").as_int(1), 1, 16))];
        if (type == "start" || type == "sostenuto") is_sostenuto = type == "sostenuto";
        if (!is_sostenuto && (type == "stop" || type == "change")) add_damper(false);
        if (!is_sostenuto && (type == "start" || type == "change")) add_damper(true);
        if (type == "stop") is_sostenuto = false;
    }

    void read_printed_mark(std::string_view name, pugi::xml_node element) {
        if (name == "words") {
            if (const auto mark = notation::mark_of_words(element.child_value())) marks_.add(*mark);
        } else if (name == "segno" || name == "coda") {
            const bool is_late = state_.bar.signature.is_in_second_half(state_.cursor);
            (is_late ? state_.next_marks : marks_).add(name == "segno" ? Mark::segno : Mark::coda);
        }
    }

    /// False if the sound names no jump and no target.
    bool read_jumps() {
        bool found = false;
        for (const pugi::xml_attribute attribute : sound_.attributes()) {
            const std::string_view name = attribute.name();
            const bool is_yes = std::string_view(attribute.value()) == "yes";
            if (name == "segno" || name == "coda") {
                marks_.add(name == "segno" ? Mark::segno : Mark::coda, label_of(attribute));
            } else if (name == "tocoda") {
                marks_.add(Mark::to_coda, label_of(attribute));
                marks_.to_coda_passes = passes_;
            } else if (name == "dalsegno" || (name == "dacapo" && is_yes)) {
                marks_.add(name == "dacapo" ? Mark::da_capo : Mark::dal_segno, label_of(attribute));
                marks_.jump_passes = passes_;
            } else if (name == "fine") {
                marks_.fine = true;
            } else if (name == "forward-repeat" && is_yes) {
                marks_.starts_repeat = true;
            } else if (name != "dacapo") {
                continue;
            }
            found = true;
        }
        return found;
    }

    pugi::xml_node sound_;
    PartState& state_;
    Navigation& marks_;
    Time onset_;
    notation::Passes passes_;
    bool has_damper_ = false;
};

} // namespace

Time PartState::length_of(pugi::xml_node element) const {
    return notation::checked_time(to_number(element.child_value()).value_or(0) *
                                  notation::quarter_note / divisions);
}

Time PartState::onset_with(pugi::xml_node offset) const {
    return std::max<Time>(cursor + length_of(offset), 0);
}

void read_direction(pugi::xml_node direction, PartState& state) {
    // An offset moves only the print, unless it says otherwise.
    const pugi::xml_node offset = direction.child("offset");
    DirectionReader(direction.child("sound"),
                    has_attribute(offset, "sound", "yes") ? offset : pugi::xml_node(), state)
        .read(direction);
}

void read_sound(pugi::xml_node sound, PartState& state) {
    DirectionReader(sound, {}, state).read({});
}

void read_barline(pugi::xml_node barline, PartState& state) {
    const bool on_left = has_attribute(barline, "location", "left");
    Navigation& here = state.bar.marks;
    Navigation before_the_start;
    Navigation& previous =
        state.part.bars.empty() ? before_the_start : state.part.bars.back().marks;
    Navigation& before = on_left ? previous : here;
    Navigation& after = on_left || state.cursor == 0 ? here : state.next_marks;

    const pugi::xml_node repeat = barline.child("repeat");
    if (has_attribute(repeat, "direction", "forward")) {
        after.starts_repeat = true;
    } else if (has_attribute(repeat, "direction", "backward")) {
        before.times = std::max(to_integer(repeat.attribute("times").value(), 2), 1);
        before.repeats_after_jump = has_attribute(repeat, "after-jump", "yes");
    }
    const std::string_view style = barline.child_value("bar-style");
    if (style == "light-light") before.barline = notation::BarlineStyle::doubled;
    if (style == "light-heavy") before.barline = notation::BarlineStyle::final;
    if (const auto segno = barline.attribute("segno")) after.add(Mark::segno, label_of(segno));
    if (const auto coda = barline.attribute("coda")) after.add(Mark::coda, label_of(coda));

    const pugi::xml_node ending = barline.child("ending");
    if (has_attribute(ending, "type", "start")) {
        state.next_marks.endings = here.endings =
            notation::parse_passes(ending.attribute("number").value());
    } else if (!ending.empty() || here.times > 0) {
        state.next_marks.endings = notation::every_pass;
    }
}

} // namespace rostrum::formats::musicxml
