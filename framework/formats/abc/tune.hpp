#pragma once

#include "formats/notation/written_score.hpp"

namespace rostrum::formats::abc {

/// Reads the first tune of `text`. Throws FormatError, which names the line.
notation::WrittenScore read_tune(std::string_view text);

} // namespace rostrum::formats::abc
