#pragma once

#include <rostrum/requests.hpp>

namespace rostrum {

/// One piece, normalised: the score itself, or the first that the file holds. Throws an `Error`
/// with the reason if a set would count it as unreadable.
ROSTRUM_EXPORT Score read_piece(Pieces::Items::value_type item);

/// A MIDI file that reads back as the same piece.
ROSTRUM_EXPORT std::string to_midi(const Piece& piece);

} // namespace rostrum
