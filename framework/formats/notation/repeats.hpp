#pragma once

#include "formats/notation/written_score.hpp"

namespace rostrum::formats::notation {

struct PlayedBar {
    const WrittenBar* written = nullptr;
    int pass = 1; ///< How often the bar has been reached, this time included.
    Time start = 0;
};

/// Appends the bars in the order in which they are played, and leaves their starts to the caller.
/// A repeat with no start goes back to the end of the one before, within its movement. After a da
/// capo or dal segno, repeats are not taken. `visited` counts the bars looked at over a whole
/// piece, and is held to the limit.
void play_in_order(std::span<const WrittenBar* const> bars, std::size_t& visited,
                   std::vector<PlayedBar>& played);

} // namespace rostrum::formats::notation
