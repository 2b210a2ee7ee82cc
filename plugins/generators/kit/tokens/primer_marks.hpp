#pragma once

#include <rostrum/score.hpp>

namespace rostrum::generators {

/// Says how an output keeps its primer: as its opening, or as whole tracks beside the new ones.
enum class PrimerUse : std::uint8_t { continued, accompanied };

/// Turns a copy of a primer into the start of an output. The output names the primer as its
/// origin, and tracks that are to be accompanied are marked, so that no judge credits them.
inline void mark_primer(Score& copy, PrimerUse use) {
    copy.origin = copy.name;
    copy.primer_end = 0;
    for (Score::Part& track : copy.tracks) track.is_given = use == PrimerUse::accompanied;
}

} // namespace rostrum::generators
