#pragma once

#include "kit/kernels/vector_math.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace rostrum::generators {

/// Makes the likelier of these tokens likelier still, and keeps their total chance. A small network
/// leaves some chance to every pitch, and a wrong one is heard where a rare rhythm is not.
inline void sharpen(std::span<float> logits, float sharpness) {
    const float best = std::ranges::max(logits);
    if (!std::isfinite(best)) return;
    std::vector<float> weights(logits.size());
    const float before = softmax_weights(logits, 1, weights.data());
    const float after = softmax_weights(logits, sharpness, weights.data());
    const float level = best + std::log(before / after);
    for (float& logit : logits) logit = level + (sharpness * (logit - best));
}

} // namespace rostrum::generators
