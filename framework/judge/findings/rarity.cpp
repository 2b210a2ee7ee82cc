#include "judge/findings/rarity.hpp"

#include <numeric>

namespace rostrum::judge {
namespace {

/// One signal's say on one bar.
struct Clue {
    std::int64_t bar;
    float evidence;
    const Signal* signal;
    int track;
};

/// `clues` are those of one bar, the strongest first.
Suspect weigh(std::span<const Clue> clues) {
    // Signals overlap, so each further one adds less, and least if it says the same.
    constexpr float other_text = 0.6F;
    constexpr float same_text = 0.2F;
    // `find` names a fault, where surprise only senses one.
    constexpr float naming_bonus = 2;
    float evidence = 0;
    for (const Clue& clue : clues) {
        const auto stronger = clues.first(&clue - clues.data());
        const bool is_said = std::ranges::any_of(
            stronger, [&](const Clue& other) { return other.signal->text == clue.signal->text; });
        evidence += clue.evidence * (stronger.empty() ? 1 : is_said ? same_text : other_text);
    }
    const Clue& best = *std::ranges::max_element(clues, {}, [](const Clue& clue) {
        return clue.evidence * (clue.signal->source == Signal::surprise ? 1 : naming_bonus);
    });
    return {best.bar, evidence, best.signal, best.track};
}

} // namespace

Rarity::Tail::Tail(std::vector<float> sizes, std::size_t pieces) {
    const std::size_t wanted = 3 * pieces;
    std::ranges::sort(sizes, std::greater());
    if (sizes.size() > wanted) {
        start = sizes[wanted];
        sizes.resize(wanted);
    }
    // Two imagined bars keep the scale from resting on a few real ones, or on equal ones.
    constexpr float imagined = 2;
    const auto count = static_cast<float>(sizes.size());
    const float excess = std::reduce(sizes.begin(), sizes.end()) - count * start;
    scale = std::max((excess + imagined * (start > 0 ? start / 2 : 0.5F)) / (count + imagined),
                     start / 8);
    evidence_at_start = std::log(static_cast<float>(pieces + 1) / (count + 1));
}

float Rarity::Tail::evidence(float size) const {
    // Real tails are heavier than that far out, and one signal should not drown the others.
    constexpr float bend = 10;
    const float units = (size - start) / scale;
    return evidence_at_start * std::min(size / scale, 1.0F) +
           (units > 0 ? bend * std::log1p(units / bend) : units);
}

Rarity::Rarity(std::span<const Signals> real) : unheard_({}, real.size()) {
    std::map<Key, std::vector<float>> sizes;
    for (const Signals& piece : real) {
        for (const Signal& signal : piece.sized) {
            auto& all = sizes[{signal.column, signal.source, signal.text}];
            for (const Signal::Bar& bar : signal.bars) all.push_back(bar.size);
        }
    }
    for (auto& [key, all] : sizes) tails_.try_emplace(key, std::move(all), real.size());
}

std::vector<Suspect> Rarity::suspects(const Signals& signals) const {
    std::vector<Clue> clues;
    for (const Signal& signal : signals.sized) {
        const auto known = tails_.find(std::tie(signal.column, signal.source, signal.text));
        const Tail& tail = known == tails_.end() ? unheard_ : known->second;
        for (const auto& [bar, size, track] : signal.bars) {
            if (const float evidence = tail.evidence(size); evidence > 0)
                clues.push_back({bar, evidence, &signal, track});
        }
    }
    std::ranges::sort(clues, {}, [](const Clue& clue) {
        return std::tuple(clue.bar, -clue.evidence, clue.signal);
    });
    std::vector<Suspect> suspects;
    for (auto first = clues.begin(); first != clues.end();) {
        const auto end = std::ranges::upper_bound(first, clues.end(), first->bar, {}, &Clue::bar);
        suspects.push_back(weigh({std::exchange(first, end), end}));
    }
    return suspects;
}

} // namespace rostrum::judge
