#pragma once

#include <rostrum/piece.hpp>

#include <cmath>
#include <vector>

namespace rostrum {

/// Measures by the bar are undefined for a longer piece: over two days of 4/4 at 120 bpm.
inline constexpr std::int64_t max_bars = 100'000;

inline double quarters_per_bar(const Metre& metre) {
    return 4.0 * metre.numerator / metre.denominator;
}

/// The metre that is in force for longest.
inline Metre main_metre(const Piece& piece) {
    const auto metres = piece.metres();
    if (metres.size() == 1) return metres[0];
    std::vector<Metre> spans; // `tick` holds the length of the span
    for (std::size_t i = 0; i < metres.size(); ++i) {
        const Tick until =
            i + 1 < metres.size() ? std::min(metres[i + 1].tick, piece.end()) : piece.end();
        spans.push_back({std::max<Tick>(until - metres[i].tick, 0), metres[i].numerator,
                         metres[i].denominator});
    }
    const auto kind = [](const Metre& metre) {
        return std::pair(metre.numerator, metre.denominator);
    };
    std::ranges::sort(spans, {}, kind);
    for (std::size_t i = 1; i < spans.size(); ++i) {
        if (kind(spans[i]) == kind(spans[i - 1])) spans[i].tick += spans[i - 1].tick;
    }
    const Metre& longest = *std::ranges::max_element(spans, {}, &Metre::tick);
    return {0, longest.numerator, longest.denominator};
}

/// False for the 1/4 and the like that sequencers write when they know no barlines.
inline bool has_believable_metre(const Piece& piece) {
    const Metre metre = main_metre(piece);
    return metre.numerator > 1 && quarters_per_bar(metre) > 1 && quarters_per_bar(metre) <= 12;
}

/// A piece's barlines from its metre map, in memory that does not grow with their number.
/// A piece with no believable metre is counted in 4/4.
class Bars {
public:
    explicit Bars(const Piece& piece) {
        constexpr Metre common_time{0, 4, 4};
        for (const Metre& metre :
             has_believable_metre(piece) ? piece.metres() : std::span(&common_time, 1)) {
            const std::int64_t first = runs_.empty() ? 0 : index_at(metre.tick - 1) + 1;
            const double ticks =
                quarters_per_bar(metre) * static_cast<double>(piece.ticks_per_quarter());
            runs_.push_back({metre, first, std::max(ticks, 1.0)});
        }
        Tick last = piece.end() - 1;
        for (const Track& track : piece.all_tracks())
            last = std::max(last, track.notes().back().start);
        count_ = last < 0 ? 0 : index_at(last) + 1;
    }

    /// From the first bar to the last in which any track sounds.
    std::int64_t count() const { return count_; }
    std::int64_t index_at(Tick tick) const {
        const Run& run =
            *(std::upper_bound(runs_.begin() + 1, runs_.end(), tick,
                               [](Tick at, const Run& r) { return at < r.metre.tick; }) -
              1);
        return run.first +
               static_cast<std::int64_t>(static_cast<double>(tick - run.metre.tick) / run.ticks);
    }
    /// Any index from 0 works, also past the last bar.
    Tick start(std::int64_t index) const {
        const Run& run = run_of(index);
        return run.metre.tick +
               static_cast<Tick>(std::ceil(static_cast<double>(index - run.first) * run.ticks));
    }
    Tick end(std::int64_t index) const { return start(index + 1); }
    const Metre& metre(std::int64_t index) const { return run_of(index).metre; }

private:
    struct Run {
        Metre metre;
        std::int64_t first;
        double ticks;
    };

    const Run& run_of(std::int64_t index) const {
        return *(std::ranges::upper_bound(runs_.begin() + 1, runs_.end(), index, {}, &Run::first) -
                 1);
    }

    std::vector<Run> runs_;
    std::int64_t count_ = 0;
};

struct Bar {
    std::int64_t index;
    Tick start;
    Tick end;
    Metre metre;
    /// The measured notes that start in the bar, in time order.
    std::span<const Note> notes;
};

/// Visits every bar, empty ones too, or none if there are more than `max_bars`.
template <class Visit> void for_each_bar(const Piece& piece, Visit visit) {
    const Bars bars(piece);
    if (bars.count() > max_bars) return;
    const auto notes = piece.pooled().notes();
    auto next = notes.begin();
    for (std::int64_t index = 0; index < bars.count(); ++index) {
        const Tick end = bars.end(index);
        const auto first = next;
        while (next != notes.end() && next->start < end) ++next;
        visit(Bar{index, bars.start(index), end, bars.metre(index), {first, next}});
    }
}

} // namespace rostrum
