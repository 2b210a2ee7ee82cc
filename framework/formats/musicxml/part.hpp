#pragma once

#include "formats/notation/written_score.hpp"

#include <pugixml.hpp>

namespace rostrum::formats::musicxml {

/// A part's entry in the part list, and its measures.
struct PartElements {
    pugi::xml_node listing;
    std::vector<pugi::xml_node> measures;
};

/// Reads a part and appends it. A measure with nothing in it has length zero. A tablature that
/// shows the part before it again is left out.
void read_part(const PartElements& elements, bool plays_cue_notes,
               std::vector<notation::Part>& parts);

} // namespace rostrum::formats::musicxml
