#include "formats/abc/repeat_signs.hpp"

#include <utility>

namespace rostrum::formats::abc {
namespace {

/// Goes through the bars once. Each step is given the index of the bar that follows its sign.
class RepeatSigns {
public:
    RepeatSigns(std::span<notation::WrittenBar> bars, bool is_converted)
        : bars_(bars), is_converted_(is_converted) {}

    bool supply() {
        notation::Passes endings = notation::every_pass;
        for (std::size_t bar = 0; bar < bars_.size(); ++bar) {
            notation::Navigation& marks = bars_[bar].marks;
            if (marks.starts_movement ||
                (bar > 0 && bars_[bar].section != bars_[bar - 1].section)) {
                state_ = State::no_repeat_yet;
                start_ = start_before_double_bar_ = bar;
                endings = notation::every_pass;
            }
            if (marks.starts_repeat) start_repeat(bar);
            if (marks.endings != notation::every_pass) start_ending(bar, marks.endings);
            if (marks.starts_repeat || marks.endings != notation::every_pass)
                endings = marks.endings;
            marks.endings = endings;
            const bool is_double = marks.barline != notation::BarlineStyle::single;
            if (marks.times > 0) end_repeat(bar + 1, marks.times);
            if (is_double && (!is_converted_ || endings != notation::every_pass))
                double_bar(bar + 1);
            if (is_double || marks.times > 0) endings = notation::every_pass;
        }
        return !stops_within_strain();
    }

private:
    enum class State : std::uint8_t { no_repeat_yet, started, in_first_ending, ended };

    /// People leave out the last repeat sign too, but after a whole number of four-bar phrases.
    [[nodiscard]] bool stops_within_strain() const {
        if (state_ == State::no_repeat_yet || state_ == State::ended ||
            bars_.back().marks.barline != notation::BarlineStyle::single) {
            return false;
        }
        const bool has_pickup = 2 * bars_[start_].length <= bars_[start_].signature.bar_length();
        return state_ == State::in_first_ending ||
               (bars_.size() - start_ - (has_pickup ? 1 : 0)) % 4 != 0;
    }

    void start_repeat(std::size_t next) {
        // A start that meets another start has lost its end.
        if (state_ == State::started && start_ < next && !is_converted_) end_repeat(next, 2);
        state_ = State::started;
        start_ = next;
    }

    void leave_last_ending(std::size_t next) {
        if (state_ != State::ended || next <= start_ || bars_[next - 1].marks.endings == 0) return;
        // With no double bar to close it, the ending is as long as the first, and the next strain
        // follows.
        const std::size_t next_strain = ending_start_ + first_ending_bars_;
        start_ = next > next_strain + first_ending_bars_ ? next_strain : next;
        for (std::size_t bar = start_; bar < next; ++bar) bars_[bar].marks.endings = 0;
    }

    void end_repeat(std::size_t next, int times) {
        leave_last_ending(next);
        if (state_ == State::in_first_ending) first_ending_bars_ = next - ending_start_;
        if (start_ < next) bars_[start_].marks.starts_repeat = true;
        bars_[next - 1].marks.times = times;
        state_ = State::ended;
        start_ = start_before_double_bar_ = next;
    }

    void start_ending(std::size_t next, notation::Passes endings) {
        if (notation::includes(endings, 1)) {
            if (state_ == State::ended && start_ == next) {
                start_ = start_before_double_bar_; // "||1" begins an ending, not a strain.
            }
            leave_last_ending(next);
            state_ = State::in_first_ending;
        }
        ending_start_ = next;
    }

    void double_bar(std::size_t next) {
        // Before the first repeat a double bar most often just marks off the pickup.
        if (state_ == State::ended) start_before_double_bar_ = std::exchange(start_, next);
    }

    std::span<notation::WrittenBar> bars_;
    bool is_converted_;
    State state_ = State::no_repeat_yet;
    std::size_t start_ = 0; ///< The bar that the next end goes back to.
    std::size_t start_before_double_bar_ = 0;
    std::size_t ending_start_ = 0;
    std::size_t first_ending_bars_ = 0;
};

} // namespace

bool supply_repeat_signs(std::span<notation::WrittenBar> bars, bool is_converted) {
    return RepeatSigns(bars, is_converted).supply();
}

} // namespace rostrum::formats::abc
