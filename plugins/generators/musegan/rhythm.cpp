#include "musegan/rhythm.hpp"

namespace rostrum::generators::musegan {
namespace {

/// A product with this repeats each track's twelve pitches for each step, and one with its
/// transpose adds the steps up. Broadcasting over rows of twelve takes several times as long.
torch::Tensor step_repeater(std::int64_t tracks, std::int64_t steps,
                            const torch::TensorOptions& options) {
    return torch::kron(torch::eye(tracks, options), torch::eye(12, options).repeat({1, steps}));
}

/// A product with this gives each of some numbers to all twelve pitches of every octave.
torch::Tensor pitch_repeater(std::int64_t numbers, const torch::TensorOptions& options) {
    return torch::eye(numbers, options).repeat_interleave(12, 1).repeat({1, octaves});
}

/// [phrases, times, all the cells of a time]
torch::Tensor by_time(const torch::Tensor& patches) {
    return patches.view({patches.size(0), patches.size(1) / octaves, -1});
}

/// Maps [phrases, times, tracks, numbers] to the form of `by_time`.
torch::Tensor for_all_pitches(const torch::Tensor& numbers) {
    const torch::Tensor rows = numbers.flatten(2).contiguous();
    return rows.matmul(pitch_repeater(rows.size(2), rows.options()));
}

/// Computes the chroma from the steps for which each pitch sounds, in the form of `by_time`.
torch::Tensor chroma_of(const torch::Tensor& lengths, const Grid& grid) {
    const std::int64_t tracks = lengths.size(2) / octaves / 12;
    const torch::Tensor beats =
        lengths.view({lengths.size(0), std::int64_t{4} * phrase_bars, -1, tracks, 12});
    return beats.sum(2) * (3.0 / grid.steps_per_quarter());
}

/// Gives each time the mean of its bar.
torch::Tensor bar_means(const torch::Tensor& numbers) {
    const torch::Tensor bars = numbers.unflatten(1, {phrase_bars, -1});
    return bars.mean(2, /*keepdim=*/true).expand_as(bars).flatten(1, 2);
}

struct RhythmParts {
    explicit RhythmParts(const torch::Tensor& rhythm)
        : gates(rhythm.slice(3, 0, -2)), holds(rhythm.slice(3, -2, -1)),
          plays(rhythm.slice(3, -1)) {}

    torch::Tensor gates;
    torch::Tensor holds;
    torch::Tensor plays;
};

/// `holds` is of each time but the first. There is nothing to hold in a rest.
torch::Tensor join_rhythm(const torch::Tensor& gates, const torch::Tensor& holds,
                          const torch::Tensor& plays) {
    return torch::cat(
        {gates, gates.narrow(3, 0, 1) * torch::constant_pad_nd(holds, {0, 0, 0, 0, 1, 0}), plays},
        3);
}

} // namespace

torch::Tensor hold_pitches(const torch::Tensor& pitch_logits, const torch::Tensor& rhythm_logits) {
    std::vector<torch::Tensor> times = by_time(pitch_logits).unbind(1);
    const std::vector<torch::Tensor> holds =
        for_all_pitches(RhythmParts(rhythm_logits).holds.sigmoid()).unbind(1);
    const bool in_place = !pitch_logits.requires_grad();
    for (std::size_t time = 1; time < times.size(); ++time) {
        times[time] = in_place ? times[time].lerp_(times[time - 1], holds[time])
                               : times[time].lerp(times[time - 1], holds[time]);
    }
    return in_place ? pitch_logits : torch::stack(times, 1).view(pitch_logits.sizes());
}

torch::Tensor round_through(const torch::Tensor& soft) {
    const torch::Tensor hard = soft.detach().round();
    return soft.requires_grad() ? hard + (soft - soft.detach()) : hard;
}

torch::Tensor rhythm_from_logits(const torch::Tensor& logits) {
    const RhythmParts parts(logits);
    const torch::Tensor plays = round_through(bar_means(parts.plays).sigmoid());
    return join_rhythm(plays * round_through(parts.gates.sigmoid()),
                       parts.holds.slice(1, 1).sigmoid(), plays);
}

torch::Tensor gate_logits(const torch::Tensor& logits) {
    const RhythmParts parts(logits);
    return torch::minimum(parts.gates, bar_means(parts.plays));
}

Music articulate(const torch::Tensor& pitches, const torch::Tensor& rhythm, const Grid& grid) {
    const torch::Tensor gates = RhythmParts(rhythm).gates;
    const torch::Tensor repeated =
        pitches.flatten(2).matmul(step_repeater(gates.size(2), grid.patch_steps, gates.options()));
    const torch::Tensor rolls = by_time(repeated) * for_all_pitches(gates);
    const torch::Tensor lengths = by_time(pitches) * for_all_pitches(gates.sum(3));
    return {rolls.view({pitches.size(0), pitches.size(1), pitches.size(2), -1}), rhythm,
            chroma_of(lengths, grid)};
}

Music music_of(const torch::Tensor& rolls, const GanConfig& config) {
    if (!config.has_rhythm()) return {.rolls = rolls};
    const std::int64_t tracks = rolls.size(2);
    const auto any_pitch = [&](const torch::Tensor& cells) {
        const torch::Tensor repeater =
            pitch_repeater(cells.size(2) / octaves / 12, cells.options());
        return cells.matmul(repeater.t()).sign().unflatten(2, {tracks, -1});
    };
    const torch::Tensor gates = any_pitch(by_time(rolls.contiguous()));
    const torch::Tensor lengths = by_time(rolls.flatten(2).matmul(
        step_repeater(tracks, config.grid.patch_steps, rolls.options()).t()));
    const torch::Tensor holds = 1 - any_pitch(lengths.clamp_max(1).diff(1, 1).abs_());
    const torch::Tensor plays = bar_means(gates.sum(3, /*keepdim=*/true)).sign();
    return {rolls, join_rhythm(gates, holds, plays), chroma_of(lengths, config.grid)};
}

} // namespace rostrum::generators::musegan
