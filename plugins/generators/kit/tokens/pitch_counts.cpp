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

void PitchCounts::add(int pitch, double count) {
    if (exists(pitch)) counts_.at(pitch) += count;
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

int PitchCounts::likeliest_shift(std::span<const StepNote> primer, int to_c) const {
    // Without this many nats a note, a strain that lies low would pass for a tune in another key.
    constexpr double leaning = 0.3;
    PitchCounts notes;
    for (const StepNote& note : primer) notes.add(note.pitch);
    const auto merit = [&](int shift) {
        return fit(notes, shift) + ((shift - to_c) % 12 == 0 ? leaning * notes.total() : 0);
    };
    int best = to_c;
    for (int shift = 1 - pitches; shift < pitches; ++shift) {
        if (merit(shift) > merit(best)) best = shift;
    }
    return best;
}

} // namespace rostrum::generators
