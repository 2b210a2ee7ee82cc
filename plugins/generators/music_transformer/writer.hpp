#pragma once

#include "music_transformer/aten/network.hpp"
#include "music_transformer/recipe.hpp"

#include <vector>

namespace rostrum::generators::transformer {

/// Writes each request of the task on the shared sampler, with cached keys and values.
std::vector<Tokens> write_sequences(const Network& network, const Recipe& recipe,
                                    const SamplingTask& task, const Sampling& sampling,
                                    Batching batching);

} // namespace rostrum::generators::transformer
