#pragma once

#include <rostrum/piece.hpp>

#include <cmath>
#include <limits>

namespace rostrum {

/// Goes forward through the starts of notes, and tells which of them open an onset group. Between
/// changes of tempo it compares whole ticks, and takes no branch that the music decides.
class OnsetClock {
public:
    /// No start that it is given lies before `first`.
    OnsetClock(const Piece& piece, Tick first)
        : tempo_(&in_force(piece.tempos(), first)), last_tempo_(&piece.tempos().back()),
          ticks_per_quarter_(static_cast<double>(piece.ticks_per_quarter())), window_end_(first),
          carried_end_(first) {
        take_tempo();
    }

    bool opens_group(Tick start) {
        if (start >= next_change_) [[unlikely]]
            change_tempo(start);
        const bool is_new = start >= window_end_;
        window_end_ = std::max(window_end_, (start + window_) & -static_cast<Tick>(is_new));
        return is_new;
    }
    /// The time of a tick at the tempo of the latest start.
    double seconds(Tick tick) const {
        return tempo_->seconds + static_cast<double>(tick - tempo_->tick) * seconds_per_tick_;
    }
    /// When the latest group opened.
    double group_seconds() const {
        return window_end_ == carried_end_ ? carried_seconds_ : seconds(window_end_ - window_);
    }

private:
    /// The fewest ticks that last so long, at this tempo.
    Tick ticks_for(double seconds) const {
        const double ticks = std::ceil(seconds / seconds_per_tick_);
        return ticks > 0 ? static_cast<Tick>(std::min(ticks, 0x1p61)) : 0;
    }
    void take_tempo() {
        seconds_per_tick_ = tempo_->seconds_per_quarter / ticks_per_quarter_;
        window_ = std::max<Tick>(1, ticks_for(onset_window_seconds));
        next_change_ = tempo_ == last_tempo_ ? std::numeric_limits<Tick>::max() : tempo_[1].tick;
    }
    /// A group that is open carries on into the new tempo for the rest of its time.
    void change_tempo(Tick start) {
        carried_seconds_ = group_seconds();
        while (tempo_ != last_tempo_ && tempo_[1].tick <= start) ++tempo_;
        take_tempo();
        window_end_ = carried_end_ =
            tempo_->tick + ticks_for(carried_seconds_ + onset_window_seconds - tempo_->seconds);
    }

    const Tempo* tempo_;
    const Tempo* last_tempo_;
    double ticks_per_quarter_;
    double seconds_per_tick_ = 0;
    Tick next_change_ = 0;
    Tick window_ = 0;
    Tick window_end_;  ///< The first tick that opens another group.
    Tick carried_end_; ///< What that was after the last change of tempo.
    double carried_seconds_ = -HUGE_VAL;
};

} // namespace rostrum
