#include "evaluate/pairs/passage.hpp"

#include <cmath>
#include <ranges>

namespace rostrum::evaluate {
namespace {

/// In quarters. It covers snapping to sixteenths, and does not reach the next one.
constexpr double passage_reach = 0.2;
constexpr int first_drum = 128;

} // namespace

/// A score's notes by their sound, and then in time order.
class Passage::Index {
public:
    explicit Index(const Score& score) {
        strikes_.reserve(score.notes.size());
        for (std::size_t i = 0; i < score.notes.size(); ++i)
            strikes_.push_back(strike_of(score, i));
        std::ranges::sort(strikes_, {},
                          [](const Strike& s) { return std::tie(s.sound, s.start, s.note); });
    }

    /// At most 64 of the notes like `strike` that start in [from, to].
    std::span<const Strike> like(const Strike& strike, double from, double to) const {
        constexpr std::ptrdiff_t most = 64;
        const auto first =
            std::ranges::lower_bound(strikes_, std::pair(strike.sound, from), {},
                                     [](const Strike& s) { return std::pair(s.sound, s.start); });
        auto end = first;
        while (end != strikes_.end() && end - first < most && end->sound == strike.sound &&
               end->start <= to)
            ++end;
        return {first, end};
    }

    /// Of a unison the one with the same length wins, so that a doubled melody keeps its double.
    const Strike* nearest(const Strike& strike, double shift,
                          const std::vector<bool>& is_taken) const {
        const double start = strike.start + shift;
        const auto distance = [&](const Strike& other) {
            return std::abs(other.start - start) +
                   std::min(std::abs(other.length - strike.length), 1.0) / 16;
        };
        const Strike* best = nullptr;
        for (const Strike& other : like(strike, start - passage_reach, start + passage_reach)) {
            if (!is_taken[other.note] && (!best || distance(other) < distance(*best)))
                best = &other;
        }
        return best;
    }

    std::size_t size() const { return strikes_.size(); }

private:
    std::vector<Strike> strikes_;
};

Passage::Strike Passage::strike_of(const Score& score, std::size_t note) {
    const Note& own = score.notes[note];
    const auto quarter = static_cast<double>(score.ticks_per_quarter);
    return {own.pitch + (score.tracks[own.track].is_drums ? first_drum : 0),
            static_cast<double>(own.start) / quarter, static_cast<double>(length(own)) / quarter,
            note};
}

Passage::Passage(const Score& score)
    : Passage(score, std::vector<bool>(score.notes.size(), true)) {}

Passage::Passage(const Score& score, const std::vector<bool>& chosen) {
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        if (chosen[i]) strikes_.push_back(strike_of(score, i));
    }
    std::ranges::stable_sort(strikes_, {}, &Strike::start);
}

double Passage::best_shift(const Index& index) const {
    const std::vector<bool> none_taken(index.size());
    const std::size_t stride = strikes_.size() / 32 + 1;
    // Gives the share of a sample of the notes that are found, and their median shift.
    const auto try_shift = [&](double shift) {
        std::vector<double> shifts;
        double tried = 0;
        for (std::size_t i = 0; i < strikes_.size(); i += stride, ++tried) {
            if (const Strike* found = index.nearest(strikes_[i], shift, none_taken))
                shifts.push_back(found->start - strikes_[i].start);
        }
        std::ranges::sort(shifts);
        return std::pair(static_cast<double>(shifts.size()) / tried,
                         shifts.empty() ? shift : shifts[shifts.size() / 2]);
    };
    // Music repeats, so a later place must be clearly better.
    constexpr double margin = 0.1;
    auto best = try_shift(0);
    for (const Strike& strike : strikes_ | std::views::take(3)) {
        for (const Strike& other : index.like(strike, 0, HUGE_VAL)) {
            if (best.first + margin >= 1) return best.second;
            const auto next = try_shift(other.start - strike.start);
            if (next.first > best.first + margin) best = next;
        }
    }
    return best.second;
}

std::optional<Passage::Place> Passage::find_in(const Score& score) const {
    if (strikes_.empty()) return std::nullopt;
    const Index index(score);
    Place place{best_shift(index), std::vector<bool>(score.notes.size())};
    // Many models read drums and write none.
    const auto is_pitched = [](const Strike& strike) { return strike.sound < first_drum; };
    const bool has_pitches = std::ranges::any_of(strikes_, is_pitched);
    double counted = 0;
    double held = 0;
    for (const Strike& strike : strikes_) {
        const Strike* found = index.nearest(strike, place.shift, place.is_held);
        if (found) place.is_held[found->note] = true;
        if (is_pitched(strike) != has_pitches) continue;
        ++counted;
        held += found ? 1 : 0;
    }
    place.share = held / counted;
    if (place.share < 0.75) return std::nullopt;
    return place;
}

} // namespace rostrum::evaluate
