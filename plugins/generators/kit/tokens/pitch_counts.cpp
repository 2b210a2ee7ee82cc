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

int PitchCounts::likeliest_shift(std::span<const StepNote> primer,
                                 std::span<const Style> styles) const {
    PitchCounts notes;
    for (const StepNote& note : primer) notes.add(note.pitch);
    const auto key_of = [](int shift) { return static_cast<std::size_t>((shift + 144) % 12); };
    std::array<double, 12> keys{};
    for (const Style& style : styles) ++keys.at(key_of(style.shift));
    std::pair best(-HUGE_VAL, 0);
    for (int shift = 1 - pitches; shift < pitches; ++shift)
        best = std::max(best, {std::log(keys.at(key_of(shift)) + 1) + fit(notes, shift), shift});
    return best.second;
}

} // namespace rostrum::generators
