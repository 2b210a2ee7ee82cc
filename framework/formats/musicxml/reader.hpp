#pragma once

#include "formats/notation/written_score.hpp"

#include <string_view>

namespace rostrum::formats::musicxml {

/// Reads a score, plain or zipped. Throws FormatError.
notation::WrittenScore read_score(std::string_view file);

} // namespace rostrum::formats::musicxml
