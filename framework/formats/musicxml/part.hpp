#pragma once

#include "formats/notation/sheet.hpp"

#include <pugixml.hpp>

namespace rostrum::formats::musicxml {

/// One part from its entry in the part list and its measures. A measure with nothing in it has
/// length zero.
notation::Staff read_part(pugi::xml_node listing, std::span<const pugi::xml_node> measures);

} // namespace rostrum::formats::musicxml
