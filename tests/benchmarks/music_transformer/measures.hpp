#pragma once

#include "music_transformer/recipe.hpp"

#include <rostrum/value.hpp>

#include <chrono>
#include <string>

namespace rostrum::generators::transformer {

template <class Work> double seconds_for(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The time and peak memory of one head's relative logits at length 650, by skewing and by look-up.
Value measure_skewing();

/// Trains and samples the small chorale model. Leaves its first weights and its examples in
/// `folder`, for the peer.
Value measure_speed(const Recipe& recipe, const Dataset& dataset, int steps, int threads,
                    const std::string& folder);

} // namespace rostrum::generators::transformer
