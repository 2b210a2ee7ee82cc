#pragma once

#include "reduction/clock.hpp"

#include <array>

namespace rostrum::judge {

/// The weight of a piece's onsets, folded over 36 quarters, which every kind of bar divides.
class Accents {
public:
    void add(std::int64_t step, float weight) {
        folded_[static_cast<std::uint64_t>(step) % folded_.size()] += weight;
    }
    /// The weight on the steps that leave `phase` when divided by `period`.
    float at(int period, int phase) const {
        float sum = 0;
        for (auto step = static_cast<std::size_t>(phase); step < folded_.size(); step += period)
            sum += folded_[step];
        return sum;
    }

private:
    std::array<float, 36 * quarter> folded_{};
};

/// The metre that the accents suggest. Barlines in files are often missing or false.
class HeardMetre {
public:
    enum Kind : std::uint8_t { four_four, three_four, six_eight, nine_eight };
    static constexpr int kinds = 4;
    static constexpr int longest_bar = 54;
    static constexpr int strengths = 4;

    HeardMetre() = default;
    explicit HeardMetre(const Accents& accents);

    int bar_steps() const { return kind == four_four ? 48 : kind == nine_eight ? 54 : 36; }
    int beat_steps() const { return kind >= six_eight ? 18 : quarter; }
    /// 3 on the downbeat, 2 on another beat, 1 on an eighth, and else 0.
    int strength(int place) const { return strengths_[place]; }

    Kind kind = four_four;
    /// The step of the first downbeat.
    int phase = 0;
    /// From 0 to 1: how far beats outweigh the other eighths, and strong beats the weak ones.
    float beat_clarity = 0;
    float bar_clarity = 0;

private:
    std::array<std::uint8_t, longest_bar> strengths_{};
};

} // namespace rostrum::judge
