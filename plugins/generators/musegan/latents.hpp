#pragma once

#include "musegan/musegan.hpp"

namespace rostrum::generators::musegan {

/// Appends the latents of piece `index`: [phrases, streams, 2, width]. Its phrases share their
/// constant parts.
void add_latents(const GanConfig& config, const MuseGan::Sampling& sampling, std::uint64_t seed,
                 std::size_t index, std::int64_t phrases, std::vector<float>& latents);

} // namespace rostrum::generators::musegan
