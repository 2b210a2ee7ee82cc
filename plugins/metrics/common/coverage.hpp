#pragma once

#include "tallies.hpp"

#include <rostrum/metric.hpp>
#include <rostrum/music/bars.hpp>

namespace rostrum::metrics {

/// Quarter notes from the start, numbered as `Bars` numbers bars.
struct Quarters {
    Tick ticks;

    std::int64_t index_at(Tick tick) const { return tick / ticks; }
    Tick end(std::int64_t index) const { return (index + 1) * ticks; }
};

/// The last tick of a note: one that ends on a beat does not reach into it.
inline Tick last_tick(const Note& note) {
    return std::max(note.start, note.end - 1);
}

/// Counts the bars or beats in which any of the notes sounds. They must be added in time order.
class Coverage {
public:
    template <class Units> void add(const Note& note, const Units& units) {
        if (last_tick(note) < covered_to_) return;
        const std::int64_t last = units.index_at(last_tick(note));
        count_ += last - units.index_at(std::max(note.start, covered_to_)) + 1;
        covered_to_ = units.end(last);
    }
    std::int64_t count() const { return count_; }

private:
    Tick covered_to_ = 0;
    std::int64_t count_ = 0;
};

template <class Units>
std::int64_t count_sounding(std::span<const Note> notes, const Units& units) {
    Coverage coverage;
    for (const Note& note : notes) coverage.add(note, units);
    return coverage.count();
}

/// The share of the piece's bars in which none of the notes sounds.
inline std::optional<double> empty_bar_share(const Piece& piece, std::span<const Note> notes) {
    const Bars bars(piece);
    return ratio(bars.count() - count_sounding(notes, bars), bars.count());
}

} // namespace rostrum::metrics
