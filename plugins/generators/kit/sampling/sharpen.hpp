#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace rostrum::generators {

/// Makes the likelier of these tokens likelier still, and keeps their total chance. A small network
/// leaves some chance to every pitch, and a wrong one is heard where a rare rhythm is not.
inline void sharpen(std::span<float> logits, float sharpness) {
    const float best = std::ranges::max(logits);
    if (!std::isfinite(best)) return;
    float before = 0;
    float after = 0;
    for (float& logit : logits) {
        before += std::exp(logit - best);
        logit = sharpness * (logit - best);
        after += std::exp(logit);
    }
    const float level = best + std::log(before / after);
    for (float& logit : logits) logit += level;
}

} // namespace rostrum::generators
