#include "kit/cues/repeats.hpp"

#include <algorithm>
#include <bit>
#include <span>

namespace rostrum::generators {

void Repeats::accept(Token token) {
    constexpr std::int16_t longest_run = 400;
    std::vector<std::int16_t>& lane = lanes_[lane_];
    const auto latest = static_cast<std::int16_t>(token);
    const std::span past = std::span(lane).last(runs_.size());
    std::int16_t best = 0;
    for (std::size_t i = 0; i < past.size(); ++i) {
        const std::int16_t longer = std::min(static_cast<std::int16_t>(runs_[i] + 1), longest_run);
        runs_[i] = past[i] == latest ? longer : std::int16_t{0};
        best = std::max(best, runs_[i]);
    }
    lane.push_back(latest);

    lane_ = (lane_ + 1) % lanes_.size();
    if (lane_ == 0 && runs_.size() < reach) {
        runs_.insert(runs_.begin(), 0);
    }
    if (!runs_.empty()) {
        expected_ =
            lanes_[lane_].rbegin()[std::find(runs_.rbegin(), runs_.rend(), best) - runs_.rbegin()];
        strength_ =
            static_cast<int>(std::bit_width(static_cast<unsigned>((best + 1) * (best + 1)))) - 1;
    }
}

} // namespace rostrum::generators
