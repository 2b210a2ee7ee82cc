#pragma once

#include <rostrum/music/bars.hpp>
#include <rostrum/music/edit.hpp>

#include <cmath>
#include <numbers>
#include <optional>

namespace rostrum {

/// Whether nine in ten onsets lie within a 64th of a quarter of a 32nd-note or triplet position.
inline bool lies_on_grid(const Piece& piece) {
    const auto notes = piece.all_notes();
    const std::size_t stride = notes.size() / 256 + 1; // a few hundred notes settle it
    std::size_t seen = 0;
    std::size_t near = 0;
    for (std::size_t i = 0; i < notes.size(); i += stride, ++seen) {
        const double beat = piece.quarters(notes[i].start % piece.ticks_per_quarter());
        const auto fits = [&](double parts) {
            const double late = beat * parts - static_cast<int>(beat * parts);
            return std::min(late, 1 - late) <= parts / 64;
        };
        near += fits(8) || fits(6) ? 1 : 0;
    }
    return near * 10 >= seen * 9;
}

/// How late the onsets lie against the grid, in steps from -0.5 to 0.5: their circular mean.
/// Zero if they lie on it already, or gather nowhere.
inline double grid_phase(const Piece& piece, int steps_per_quarter) {
    constexpr double turn = 2 * std::numbers::pi;
    std::array<double, 240> counts{};
    std::size_t exact = 0;
    const auto notes = piece.all_notes();
    for (const Note& note : notes) {
        const Tick late =
            note.start % piece.ticks_per_quarter() * steps_per_quarter % piece.ticks_per_quarter();
        exact += late == 0 ? 1 : 0;
        counts[late * std::ssize(counts) / piece.ticks_per_quarter()] += 1;
    }
    if (3 * exact >= notes.size()) return 0;
    double x = 0;
    double y = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        const double angle = turn * static_cast<double>(i) / static_cast<double>(counts.size());
        x += counts[i] * std::cos(angle);
        y += counts[i] * std::sin(angle);
    }
    if (std::hypot(x, y) < 0.2 * static_cast<double>(notes.size())) return 0;
    return std::atan2(y, x) / turn;
}

/// The step of the bar at which long notes most often start, for notes on a grid of `step` ticks.
inline std::int64_t find_downbeat(std::span<const Note> notes, Tick step, int steps_per_quarter,
                                  const Metre& metre) {
    const std::int64_t bar =
        std::max<std::int64_t>(1, 4LL * steps_per_quarter * metre.numerator / metre.denominator);
    const bool is_compound = metre.numerator % 3 == 0 && metre.numerator > 3;
    const std::int64_t beat =
        std::max<std::int64_t>(1, bar / metre.numerator * (is_compound ? 3 : 1));
    std::vector<double> weights(static_cast<std::size_t>(bar));
    for (const Note& note : notes) {
        weights[note.start / step % bar] += static_cast<double>(std::min(length(note), bar * step));
    }
    std::int64_t best = 0;
    double best_fit = -1;
    for (std::int64_t first = 0; first < bar; ++first) {
        double fit = weights[first];
        for (std::int64_t at = 0; at < bar; at += beat) fit += weights[(first + at) % bar];
        if (fit > best_fit) {
            best = first;
            best_fit = fit;
        }
    }
    return best;
}

/// Ticks in one step of a quantised score.
inline constexpr Tick quantized_step = 120;

/// Snaps the score to the grid, after taking off its phase; no note is left shorter than a step.
/// `metre` replaces the metre map. Where that changes the metre, or the map is not believable
/// (it then becomes 4/4), the music also moves so that its downbeats fall on the barlines.
inline void quantize(Score& score, int steps_per_quarter = 4, std::optional<Metre> metre = {}) {
    const Piece piece = score.view();
    const double phase = grid_phase(piece, steps_per_quarter);
    const Metre declared = main_metre(piece);
    if (!metre && !has_believable_metre(piece)) metre = Metre{0, 4, 4};
    const auto step_at = [&](Tick tick, double late) {
        return std::max<Tick>(0, std::llround(piece.quarters(tick) * steps_per_quarter - late)) *
               quantized_step;
    };
    for (Note& note : score.notes)
        note.end = std::max(step_at(note.end, phase), step_at(note.start, phase) + quantized_step);
    move_events(score, [&](Tick tick) { return step_at(tick, phase); });
    score.ticks_per_quarter = quantized_step * steps_per_quarter;
    if (!metre) return;
    const bool is_declared = score.metres.size() == 1 && declared.numerator == metre->numerator &&
                             declared.denominator == metre->denominator;
    score.metres = {{0, metre->numerator, metre->denominator}};
    const Tick downbeat =
        is_declared ? 0 : find_downbeat(score.notes, quantized_step, steps_per_quarter, *metre);
    if (downbeat == 0) return;
    const Tick delay = 4 * score.ticks_per_quarter * metre->numerator / metre->denominator -
                       downbeat * quantized_step;
    for (Note& note : score.notes) note.end += delay;
    move_events(score, [&](Tick tick) { return tick + delay; });
}

} // namespace rostrum
