#pragma once

#include "kit/arrangement/draft.hpp"
#include "kit/cues/tracker.hpp"

namespace rostrum::generators::arrangement {

/// Tells a network the role of the track that it writes, its place in the bar and the song, what
/// the other tracks play now and next, and what the bar that it follows would bring.
std::unique_ptr<Tracker> track_draft(std::shared_ptr<const Commission> commission);

} // namespace rostrum::generators::arrangement
