#include "formats/abc/repeat_signs.hpp"

#include <utility>

namespace rostrum::formats::abc {

void RepeatSigns::start_repeat(BarList& bars) {
    // A start that meets another start has lost its end.
    if (state_ == State::started && start_ < bars.size()) end_repeat(bars, 2);
    state_ = State::started;
    start_ = bars.size();
}

void RepeatSigns::leave_last_ending(BarList& bars) {
    if (state_ != State::ended || bars.empty() || bars.back().route.endings == 0 ||
        bars.back().route.times > 0) {
        return;
    }
    // With no double bar to close it, the ending is as long as the first, and the next strain
    // follows.
    const std::size_t next_strain = ending_start_ + first_ending_bars_;
    start_ = bars.size() > next_strain + first_ending_bars_ ? next_strain : bars.size();
    for (std::size_t index = start_; index < bars.size(); ++index) {
        bars[index].route.endings = 0;
    }
}

void RepeatSigns::end_repeat(BarList& bars, int times) {
    leave_last_ending(bars);
    if (state_ == State::in_first_ending) first_ending_bars_ = bars.size() - ending_start_;
    if (start_ < bars.size()) bars[start_].route.starts_repeat = true;
    bars.back().route.times = times;
    state_ = State::ended;
    start_ = start_before_double_bar_ = bars.size();
}

void RepeatSigns::start_ending(BarList& bars, std::uint32_t endings) {
    if ((endings & 1U) != 0) {
        if (state_ == State::ended && start_ == bars.size()) {
            start_ = start_before_double_bar_; // "||1" begins an ending, not a strain.
        }
        leave_last_ending(bars);
        state_ = State::in_first_ending;
    }
    ending_start_ = bars.size();
}

void RepeatSigns::double_bar(const BarList& bars) {
    // Before the first repeat a double bar most often just marks off the pickup.
    if (state_ == State::ended) start_before_double_bar_ = std::exchange(start_, bars.size());
}

} // namespace rostrum::formats::abc
