#pragma once

#include "formats/notation/written_score.hpp"

#include <pugixml.hpp>

namespace rostrum::formats::musicxml {

/// The chord that a `<harmony>` names, as written. Empty for an analysis with no root.
std::optional<notation::ChordSign> read_harmony(pugi::xml_node harmony);

} // namespace rostrum::formats::musicxml
