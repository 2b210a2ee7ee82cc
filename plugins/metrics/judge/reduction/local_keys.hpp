#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace rostrum::judge {

using PitchClassWeights = std::array<float, 12>;

struct LocalKey {
    std::uint8_t tonic = 0;
    bool is_minor = false;
    /// The correlation of the passage's own pitch classes with the key's profile.
    float fit = 0;

    int degree_of(int pitch) const { return (pitch + 12 - tonic) % 12; }
    /// The place of its signature on the circle of fifths.
    int fifths() const { return (tonic + (is_minor ? 3 : 0)) * 7 % 12; }
};

/// The key of each passage, heard with its neighbours and, faintly, the whole piece.
std::vector<LocalKey> local_keys(std::span<const PitchClassWeights> passages);

} // namespace rostrum::judge
