#pragma once

#include "formats/abc/voice.hpp"

namespace rostrum::formats::abc {

/// Reads music into `voice` until the line ends or an inline field such as "[K:D]" comes next.
/// Grace notes and ornaments take no written time and are passed over.
void read_music(Scanner& line, Voice& voice);

/// Whether an inline field comes next.
inline bool at_inline_field(const Scanner& line) {
    return line.peek() == '[' && is_letter(line.peek(1)) && line.peek(2) == ':';
}

} // namespace rostrum::formats::abc
