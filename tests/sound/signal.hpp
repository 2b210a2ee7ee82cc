/// Measures sound, at 44.1 kHz. Times are in seconds.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

namespace rostrum::test {

struct Signal {
    static constexpr double rate = 44100;

    std::vector<float> samples;

    double seconds() const { return static_cast<double>(samples.size()) / rate; }

    std::span<const float> part(double from, double to) const {
        const auto index = [&](double time) {
            return std::min(samples.size(), static_cast<std::size_t>(time * rate));
        };
        return std::span(samples).subspan(index(from), index(to) - index(from));
    }

    double peak(double from = 0, double to = 1e6) const {
        float most = 0;
        for (const float sample : part(from, to)) most = std::max(most, std::abs(sample));
        return most;
    }

    double level(double from, double to) const {
        const auto own = part(from, to);
        return std::sqrt(std::inner_product(own.begin(), own.end(), own.begin(), 0.0) /
                         ((to - from) * rate));
    }

    /// When the sound first reaches a tenth of its peak within a quarter of a second.
    double onset(double from) const {
        const double threshold = peak(from, from + 0.25) / 10;
        const auto own = part(from, from + 0.25);
        const auto first =
            std::ranges::find_if(own, [&](float sample) { return std::abs(sample) > threshold; });
        return from + (static_cast<double>(first - own.begin()) / rate);
    }

    /// As a MIDI pitch, from the shortest shift at which the wave nearly repeats; or NaN.
    double pitch(double at) const {
        constexpr std::size_t window = 1024;
        constexpr std::size_t longest = 800;
        const auto own = part(at, at + 0.05);
        if (own.size() < window + longest) return NAN;
        std::vector<double> gaps(longest);
        double total = 0;
        bool repeats = false;
        for (std::size_t shift = 1; shift < longest; ++shift) {
            for (std::size_t i = 0; i < window; ++i)
                gaps[shift] += (own[i] - own[i + shift]) * (own[i] - own[i + shift]);
            total += gaps[shift];
            if (repeats && gaps[shift] > gaps[shift - 1]) {
                const double bend = gaps[shift] - (2 * gaps[shift - 1]) + gaps[shift - 2];
                const double period =
                    static_cast<double>(shift - 1) - ((gaps[shift] - gaps[shift - 2]) / (2 * bend));
                return 69 + (12 * std::log2(rate / period / 440));
            }
            repeats = gaps[shift] < 0.1 * total / static_cast<double>(shift);
        }
        return NAN;
    }

    /// In hertz: that of a sine whose slope is as steep for its level.
    double brightness(double from, double to) const {
        Signal slope;
        const auto own = part(from, to);
        std::adjacent_difference(own.begin(), own.end(), std::back_inserter(slope.samples));
        return std::asin(slope.level(0, to - from) / level(from, to) / 2) * rate / M_PI;
    }
};

} // namespace rostrum::test
