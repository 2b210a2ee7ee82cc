// What a part says between its notes: tempo, loudness, pedal, repeats and jumps.
#pragma once

#include "formats/notation/written_score.hpp"

#include <pugixml.hpp>

namespace rostrum::formats::musicxml {

/// A part as far as it has been read.
struct PartState {
    notation::Part part;
    notation::WrittenBar bar;
    notation::Navigation next_marks; ///< They were written in this measure, and hold for the next.
    notation::Time cursor = 0;
    double divisions = 1;
    std::uint8_t velocity = notation::default_velocity;
    std::bitset<17> is_sostenuto; ///< Which of the numbered pedal lines are not the damper's.

    /// The time that a `<duration>` or an `<offset>` states.
    [[nodiscard]] notation::Time length_of(pugi::xml_node element) const;
    /// The cursor moved by an `<offset>`, which may be missing.
    [[nodiscard]] notation::Time onset_with(pugi::xml_node offset) const;
};

void read_direction(pugi::xml_node direction, PartState& state);
void read_sound(pugi::xml_node sound, PartState& state);
void read_barline(pugi::xml_node barline, PartState& state);

} // namespace rostrum::formats::musicxml
