#pragma once

#include <rostrum/metric.hpp>
#include <rostrum/music/grid.hpp>

namespace rostrum::metrics {

/// A note's onset as a place in a bar.
struct Placed {
    std::int64_t bar;
    std::int32_t step;
    std::int32_t steps_in_bar;
    std::uint8_t pitch;
};

/// Snaps onsets to equal steps from each barline, whatever the file's resolution. A constant offset
/// from the grid is taken off first, and a note played just before a barline falls on it.
class StepGrid {
public:
    explicit StepGrid(const Piece& piece, int steps_per_quarter = 4)
        : piece_(piece), bars_(piece), steps_per_quarter_(steps_per_quarter),
          rounding_(0.5 - grid_phase(piece, steps_per_quarter)) {}

    const Bars& bars() const { return bars_; }
    std::int32_t steps_in(std::int64_t bar) const {
        return static_cast<std::int32_t>(std::ceil(steps(bars_.end(bar) - bars_.start(bar))));
    }
    /// The nearest step from the start of the piece.
    std::int64_t step_at(Tick tick) const {
        return static_cast<std::int64_t>(steps(tick) + rounding_);
    }

    /// The measured notes, by bar and step.
    std::vector<Placed> place_notes() const { return place(piece_.pooled().notes()); }

    /// `notes` are in time order.
    std::vector<Placed> place(std::span<const Note> notes) const {
        std::vector<Placed> placed;
        placed.reserve(notes.size());
        std::int64_t bar = 0;
        std::int32_t size = 0;
        Tick start = 0;
        Tick end = 0;
        for (const Note& note : notes) {
            if (note.start >= end) {
                bar = bars_.index_at(note.start);
                size = steps_in(bar);
                start = bars_.start(bar);
                end = bars_.end(bar);
            }
            const auto step = static_cast<std::int32_t>(step_at(note.start - start));
            placed.push_back(step < size ? Placed{bar, step, size, note.pitch}
                                         : Placed{bar + 1, 0, steps_in(bar + 1), note.pitch});
        }
        return placed;
    }

private:
    double steps(Tick ticks) const { return piece_.quarters(ticks * steps_per_quarter_); }

    Piece piece_;
    Bars bars_;
    int steps_per_quarter_;
    double rounding_;
};

/// Splits placed notes into bars, leaving out those in which no note starts.
inline std::vector<std::span<const Placed>> split_bars(std::span<const Placed> notes) {
    std::vector<std::span<const Placed>> bars;
    while (!notes.empty()) {
        const auto end = std::ranges::find_if(
            notes, [&](const Placed& note) { return note.bar != notes[0].bar; });
        bars.emplace_back(notes.begin(), end);
        notes = {end, notes.end()};
    }
    return bars;
}

} // namespace rostrum::metrics
