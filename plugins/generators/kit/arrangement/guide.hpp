#pragma once

#include "kit/arrangement/draft.hpp"
#include "kit/sampling/sampler.hpp"

namespace rostrum::generators::arrangement {

/// A request for the commission's tokens. It holds the network to the grammar, draws pitches and
/// chords more cautiously than rhythms, and favours chords that hold the notes of given tracks.
Request request_for(std::shared_ptr<const Commission> commission, std::uint64_t seed);

} // namespace rostrum::generators::arrangement
