#pragma once

#include "formats/notation/sheet.hpp"

namespace rostrum::formats::notation {

/// The bars in the order in which they are played. A repeat with no start goes back to the end of
/// the one before. After a da capo or dal segno, repeats are not taken and last endings are.
/// `visited` counts the bars looked at over a whole piece, and is held to the limit.
std::vector<const WrittenBar*> playing_order(std::span<const WrittenBar* const> bars,
                                             std::size_t& visited);

/// The passes of an ending written as "1", "1,3" or "1-3", as bits for `Route::endings`.
std::uint32_t parse_endings(std::string_view list);

} // namespace rostrum::formats::notation
