#pragma once

#include "kit/arrangement/viewpoint.hpp"
#include "kit/cues/tracker.hpp"

/// A stored network depends on the order and the sizes of these cues.
namespace rostrum::generators::arrangement {

/// The track's role, the place in the bar and the song, and what earlier bars followed.
void describe_bar(const Viewpoint& view, CueList& cues);
/// The track's latest notes, and those of the bar that it follows.
void describe_line(const Viewpoint& view, CueList& cues);
/// What the track must fit: the chords, the other tracks, and the kept music ahead.
void describe_context(const Viewpoint& view, CueList& cues);

inline void add_flag(CueList& cues, bool is_set) {
    cues.add_if_any(is_set ? 0 : none, 1);
}

inline void add_classes(CueList& cues, unsigned classes) {
    for (unsigned pitch = 0; pitch < 12; ++pitch) add_flag(cues, ((classes >> pitch) & 1U) != 0);
}

} // namespace rostrum::generators::arrangement
