#pragma once

#include <rostrum/music/key.hpp>

#include <cstdint>
#include <optional>
#include <span>

namespace rostrum::generators {

/// A key is found by `find_key`, or as Magenta does: the major scale that holds the most notes.
enum class KeyBy : std::uint8_t { profile, scale };

/// The semitones that move the notes to C major or A minor. It is the shortest such move, or the
/// one that centres their compass nearest the pitch `middle`.
int shift_to_c(std::span<const Note> notes, std::optional<double> middle = {},
               KeyBy rule = KeyBy::profile);
/// The same for notes whose key is known.
int shift_to_c(std::span<const Note> notes, std::optional<double> middle, Key key);

} // namespace rostrum::generators
