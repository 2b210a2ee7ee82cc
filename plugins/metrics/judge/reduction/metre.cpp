#include "reduction/metre.hpp"

namespace rostrum::judge {
namespace {

/// A level of the metre: every `period` steps from `phase`.
struct Level {
    int period;
    int phase;
    /// 0 if it has only its even share of the level below, and 1 if it has all.
    float clarity = 0;
};

/// The best way to group the pulses of a level in twos or threes.
Level group(const Accents& accents, const Level& below, int size) {
    Level best{below.period * size, below.phase};
    float total = 0;
    float most = -1;
    for (int pulse = 0; pulse < size; ++pulse) {
        const int phase = below.phase + pulse * below.period;
        const float weight = accents.at(best.period, phase);
        total += weight;
        if (weight > most) best.phase = phase;
        most = std::max(most, weight);
    }
    const auto pulses = static_cast<float>(size);
    best.clarity = total > 0 ? (most / total * pulses - 1) / (pulses - 1) : 0;
    return best;
}

/// Twos are commoner, so threes must be clearly better.
Level group_in_twos_or_threes(const Accents& accents, const Level& below) {
    const Level twos = group(accents, below, 2);
    const Level threes = group(accents, below, 3);
    return threes.clarity > twos.clarity + 0.02F ? threes : twos;
}

} // namespace

HeardMetre::HeardMetre(const Accents& accents) {
    constexpr int eighth = quarter / 2;
    const Level beat = group_in_twos_or_threes(accents, group(accents, {1, 0}, eighth));
    Level bar = group_in_twos_or_threes(accents, beat);
    beat_clarity = beat.clarity;
    bar_clarity = bar.clarity;
    const bool is_triple = bar.period == 3 * beat.period;
    kind = beat.period == quarter ? (is_triple ? three_four : four_four)
                                  : (is_triple ? nine_eight : six_eight);
    if (kind == four_four) bar = group(accents, bar, 2);
    phase = bar.phase;
    for (int place = 0; place < bar_steps(); place += eighth)
        strengths_[place] = place == 0 ? 3 : place % beat.period == 0 ? 2 : 1;
}

} // namespace rostrum::judge
