#pragma once

#include "formats/notation/sheet.hpp"

namespace rostrum::formats::abc {

/// Supplies the repeat signs that writers of ABC leave out. Each call is given the bars before the
/// sign.
class RepeatSigns {
public:
    using BarList = std::vector<notation::WrittenBar>;

    explicit RepeatSigns(std::size_t first_bar) : start_(first_bar) {}

    void start_repeat(BarList& bars);
    void end_repeat(BarList& bars, int times);
    void start_ending(BarList& bars, std::uint32_t endings);
    void double_bar(const BarList& bars);

private:
    enum class State : std::uint8_t { no_repeat_yet, started, in_first_ending, ended };

    void leave_last_ending(BarList& bars);

    State state_ = State::no_repeat_yet;
    std::size_t start_; ///< The bar that the next end goes back to.
    std::size_t start_before_double_bar_ = 0;
    std::size_t ending_start_ = 0;
    std::size_t first_ending_bars_ = 0;
};

} // namespace rostrum::formats::abc
