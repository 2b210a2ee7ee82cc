#include "kit/tokens/pitch_counts.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rostrum::generators {

PitchCounts::PitchCounts(const Value& state) {
    const StateField stored(state);
    if (!stored.has("pitches")) return;
    const std::vector<double> counts = stored["pitches"].numbers(0, 1e15);
    if (counts.size() != counts_.size()) stored["pitches"].reject("a count for each pitch");
    std::ranges::copy(counts, counts_.begin());
}

void PitchCounts::store(Value& state) const {
    state["pitches"] = std::vector(counts_.begin(), counts_.end());
}

void PitchCounts::add(int pitch) {
    if (exists(pitch)) ++counts_.at(pitch);
}

double PitchCounts::total() const {
    return std::reduce(counts_.begin(), counts_.end());
}

double PitchCounts::fit(const PitchCounts& primer, int shift) const {
    double sum = 0;
    for (int pitch = shift; const double count : primer.counts_) {
        if (count > 0) sum += count * std::log((exists(pitch) ? counts_.at(pitch) : 0) + 0.5);
        ++pitch;
    }
    return sum;
}

} // namespace rostrum::generators
