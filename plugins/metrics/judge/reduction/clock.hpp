#pragma once

#include <rostrum/piece.hpp>

#include <vector>

namespace rostrum::judge {

/// Musical time is counted in steps. Twelve to the quarter hold sixteenths and triplets alike.
inline constexpr int quarter = 12;

struct GridLine {
    double time;
    double count;
};

/// Turns ticks into steps from a piece's first onset. The file's quarter is believed only if the
/// onsets keep to it. Otherwise a pulse is sought in the onsets and followed, and in free playing a
/// quarter is half a second.
class Clock {
public:
    /// About where the first onset falls. It is a whole number of bars in every metre.
    static constexpr double first_step = 36 * quarter;

    /// `voice` has at least one note.
    Clock(const Piece& piece, const Track& voice);

    double steps(Tick tick) const {
        const auto ticks = static_cast<double>(tick - first_);
        return (lines_.empty() ? ticks * steps_per_tick_ : followed_steps(ticks)) + lead_;
    }
    double length(const Note& note) const {
        return static_cast<double>(note.end - note.start) * steps_per_tick_;
    }
    /// The nearest step on which a sixteenth or a triplet sixteenth can fall.
    std::int64_t snap(double steps) const;

    bool has_pulse() const { return has_pulse_; }
    double seconds_per_step() const { return seconds_per_step_; }

private:
    double followed_steps(double ticks) const;

    Tick first_;
    /// The pulse that was found in the onsets, in ticks and steps. It is empty for the file's own.
    std::vector<GridLine> lines_;
    double steps_per_tick_;
    double seconds_per_step_;
    /// A whole number of bars in any metre, so that no step is negative, less the grid's phase.
    double lead_ = first_step;
    bool has_pulse_ = false;
};

} // namespace rostrum::judge
