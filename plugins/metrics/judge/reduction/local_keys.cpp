#include "reduction/local_keys.hpp"

#include <rostrum/music/key.hpp>

namespace rostrum::judge {
namespace {

/// A number for each of the major keys from C, then the minor keys.
using KeyFits = std::array<float, 24>;

/// For each pitch class, its part in each key's profile. The profiles have mean 0 and length 1.
const std::array<KeyFits, 12> profile_parts = [] {
    std::array<KeyFits, 12> parts{};
    for (std::size_t key = 0; key < 24; ++key) {
        const auto& profile = key_profiles[key / 12];
        const double mean = std::accumulate(profile.begin(), profile.end(), 0.0) / 12;
        double squares = 0;
        for (const double share : profile) squares += (share - mean) * (share - mean);
        for (std::size_t degree = 0; degree < 12; ++degree)
            parts[(key + degree) % 12][key] =
                static_cast<float>((profile[degree] - mean) / std::sqrt(squares));
    }
    return parts;
}();

KeyFits correlations(const PitchClassWeights& weights) {
    KeyFits fits{};
    float sum = 0;
    float squares = 0;
    for (std::size_t pitch_class = 0; pitch_class < 12; ++pitch_class) {
        const float weight = weights[pitch_class];
        sum += weight;
        squares += weight * weight;
        for (std::size_t key = 0; key < 24; ++key)
            fits[key] += weight * profile_parts[pitch_class][key];
    }
    const float scale = 1 / std::sqrt(std::max(squares - sum * sum / 12, 1e-3F));
    for (float& fit : fits) fit *= scale;
    return fits;
}

void add_scaled(KeyFits& sum, const KeyFits& fits, float weight) {
    for (std::size_t key = 0; key < 24; ++key) sum[key] += weight * fits[key];
}

} // namespace

std::vector<LocalKey> local_keys(std::span<const PitchClassWeights> passages) {
    constexpr std::array nearness{1.0F, 0.7F, 0.4F};
    std::vector<KeyFits> fits(passages.size());
    KeyFits whole{};
    for (std::size_t i = 0; i < passages.size(); ++i)
        add_scaled(whole, fits[i] = correlations(passages[i]), 1 / static_cast<float>(fits.size()));
    std::vector<LocalKey> keys(passages.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
        KeyFits heard = whole;
        for (std::size_t other = i - std::min(i, nearness.size() - 1);
             other < std::min(keys.size(), i + nearness.size()); ++other)
            add_scaled(heard, fits[other], nearness[other > i ? other - i : i - other]);
        const auto best = std::ranges::max_element(heard) - heard.begin();
        keys[i] = {static_cast<std::uint8_t>(best % 12), best >= 12, fits[i][best]};
    }
    return keys;
}

} // namespace rostrum::judge
