#pragma once

#include "formats/notation/sheet.hpp"

#include <string_view>

namespace rostrum::formats::musicxml {

/// Reads a score, plain or zipped. Throws FormatError.
notation::Sheet read_sheet(std::string_view file);

} // namespace rostrum::formats::musicxml
