#include "reduction/clock.hpp"

#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <optional>
#include <vector>

namespace rostrum::judge {
namespace {

constexpr double turn = 2 * std::numbers::pi;

/// The mean of the times as points on a circle of one period. Its length says how well they keep
/// to a grid of that period, and its angle how late the grid lies.
std::complex<float> resultant(std::span<const double> times, double period) {
    static const auto circle = [] {
        std::array<std::complex<float>, 256> points;
        for (std::size_t i = 0; i < points.size(); ++i)
            points[i] = std::polar(1.0, turn * static_cast<double>(i) / points.size());
        return points;
    }();
    const double scale = circle.size() / period;
    std::complex<float> sum;
    for (const double time : times)
        sum += circle[static_cast<std::uint64_t>(std::llrint(time * scale)) % circle.size()];
    return sum / static_cast<float>(times.size());
}

struct Grid {
    double quarter;
    /// How late its lines lie, in quarters.
    double phase;
};

/// The subdivision of the quarter that the times keep to best, if that is beyond chance.
std::optional<Grid> fit_grid(std::span<const double> times, double quarter_length,
                             double least_fit) {
    std::optional<Grid> best;
    for (const int parts : {4, 6, 3, 2, 1}) {
        const std::complex<float> mean = resultant(times, quarter_length / parts);
        if (std::abs(mean) <= least_fit) continue;
        best = {quarter_length, std::arg(mean) / turn / parts};
        least_fit = std::abs(mean) + 0.1;
    }
    return best;
}

/// A grid that follows the onsets, since a tempo that was written as seconds may change a little.
struct FollowedGrid {
    /// The first time is 0.
    FollowedGrid(double period, std::span<const double> times) : lines{{0, 0}} {
        constexpr double memory = 24;
        constexpr int most_misses = 4;
        int misses = 0;
        for (const double time : times) {
            const auto [last, count] = lines.back();
            const double gap = (time - last) / period;
            const auto whole = static_cast<double>(std::llrint(gap));
            const double error = gap - whole;
            fit += (1 - 16 * error * error * (1 - std::abs(error))) /
                   static_cast<double>(times.size());
            if (whole < 1) continue;
            if (std::abs(error) < 0.25) {
                lines.push_back({time - error * period / 2, count + whole});
                period *= 1 + error / std::max(whole, std::min(count + whole, memory));
                misses = 0;
            } else if (++misses == most_misses) {
                lines.push_back({time, count + whole});
                misses = 0;
            }
        }
    }

    double mean_period() const { return lines.back().time / lines.back().count; }

    /// Those on which an onset lies, each with its number.
    std::vector<GridLine> lines;
    /// 1 if every onset lies where it was expected, and about 0.2 by chance.
    double fit = 0;
};

/// The longest period of which all the times are multiples, to within rounding. Sequencers that
/// write seconds leave such a grid, and players do not.
std::optional<double> find_tatum(std::span<const double> seconds) {
    constexpr double shortest = 0.06;
    if (seconds.size() < 16) return std::nullopt;
    std::vector<double> gaps;
    for (std::size_t i = 1; i < seconds.size(); ++i) gaps.push_back(seconds[i] - seconds[i - 1]);
    const auto short_gap = gaps.begin() + std::ssize(gaps) / 4;
    std::ranges::nth_element(gaps, short_gap);
    for (int parts = 1; parts <= 4 && *short_gap / parts >= shortest; ++parts) {
        const FollowedGrid grid(*short_gap / parts, seconds);
        if (grid.fit > 0.8 && grid.lines.size() > 1) return grid.mean_period();
    }
    return std::nullopt;
}

/// Whether a length in quarters is a plain note or a triplet.
bool is_subdivision(double quarters) {
    const auto is_plain = [](double length) {
        return std::abs(std::remainder(std::log2(length), 1)) < 0.01;
    };
    return is_plain(quarters) || is_plain(3 * quarters);
}

} // namespace

Clock::Clock(const Piece& piece, const Track& voice) : first_(voice.notes().front().start) {
    constexpr std::size_t enough_onsets = 192;
    const auto opening = voice.onsets().first(std::min(voice.onsets().size(), enough_onsets));
    const Tick span = std::max(voice.notes().back().start - first_, piece.ticks_per_quarter());
    const double seconds_per_tick =
        (piece.seconds(first_ + span) - piece.seconds(first_)) / static_cast<double>(span);
    const auto times_of = [&](std::span<const Onset> onsets, double unit) {
        std::vector<double> times(onsets.size());
        std::ranges::transform(onsets, times.begin(), [&](const Onset& onset) {
            return static_cast<double>(voice.notes()[onset.first].start - first_) * unit;
        });
        return times;
    };
    const double chance = std::clamp(2.8 / std::sqrt(opening.size()), 0.25, 0.9);
    auto grid =
        fit_grid(times_of(opening, 1), static_cast<double>(piece.ticks_per_quarter()), chance);
    auto tatum = find_tatum(times_of(opening, seconds_per_tick));
    if (tatum && (!grid || !is_subdivision(*tatum / seconds_per_tick / grid->quarter))) {
        const std::vector<double> seconds = times_of(voice.onsets(), seconds_per_tick);
        FollowedGrid followed(*tatum, seconds);
        if (followed.lines.size() > 1) tatum = followed.mean_period();
        // A quarter usually lasts about 0.65 s and holds two or three onsets.
        const double by_onsets = 2.5 * seconds.back() / static_cast<double>(seconds.size() - 1);
        const double parts = std::exp2(std::round(std::log2(std::sqrt(0.65 * by_onsets) / *tatum)));
        grid = {*tatum * parts / seconds_per_tick, 0};
        lines_ = std::move(followed.lines);
        for (GridLine& line : lines_)
            line = {line.time / seconds_per_tick, line.count * quarter / parts};
    }
    has_pulse_ = grid.has_value();
    steps_per_tick_ = quarter / (grid ? grid->quarter : 0.5 / seconds_per_tick);
    seconds_per_step_ = seconds_per_tick / steps_per_tick_;
    if (grid) lead_ -= grid->phase * quarter;
}

double Clock::followed_steps(double ticks) const {
    const auto next = std::ranges::upper_bound(lines_, ticks, {}, &GridLine::time);
    const GridLine& last = next == lines_.begin() ? *next : next[-1];
    const bool is_between = next != lines_.begin() && next != lines_.end();
    return last.count +
           (ticks - last.time) * (is_between ? (next->count - last.count) / (next->time - last.time)
                                             : steps_per_tick_);
}

std::int64_t Clock::snap(double steps) const {
    // By quarters of a step within half a quarter note. Sixteenths are likelier than triplets, and
    // so take more of the room between them.
    constexpr std::array<std::int8_t, 24> nearest{0, 0, 0, 0, 0, 0, 2, 2, 2, 3, 3, 3,
                                                  3, 3, 3, 4, 4, 4, 6, 6, 6, 6, 6, 6};
    const auto fine = static_cast<std::uint64_t>(std::clamp(steps * 4, 0.0, 1e15));
    if (!has_pulse_) return static_cast<std::int64_t>((fine + 2) / 4);
    return static_cast<std::int64_t>(fine / nearest.size() * 6) + nearest[fine % nearest.size()];
}

} // namespace rostrum::judge
