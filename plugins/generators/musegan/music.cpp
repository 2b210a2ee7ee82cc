#include "musegan/music.hpp"

#include "kit/training/runtime.hpp"
#include "musegan/fused.hpp"

#include <algorithm>
#include <numeric>

namespace rostrum::generators::musegan {
namespace {

using Cells = torch::TensorAccessor<float, 3>;

/// Rounds the sigmoid to 0 or 1, and passes gradients on as if it had not.
torch::Tensor gate(const torch::Tensor& logits) {
    const torch::Tensor soft = logits.sigmoid();
    return soft.detach().round() + (soft - soft.detach());
}

/// Gives each time the mean of its bar.
torch::Tensor bar_means(const torch::Tensor& numbers) {
    const torch::Tensor bars = numbers.unflatten(1, {phrase_bars, -1});
    return bars.mean(2, /*keepdim=*/true).expand_as(bars).flatten(1, 2);
}

void write_rhythm(const Roll& roll, int track, const Grid& grid, Cells rhythm) {
    Pitches before;
    for (int time = 0; time < grid.times_per_phrase(); ++time) {
        const int first = time * grid.patch_steps;
        const auto bar =
            std::span(roll).subspan(first - first % grid.steps_per_bar, grid.steps_per_bar);
        auto numbers = rhythm[time][track];
        Pitches now;
        for (int step = 0; step < grid.patch_steps; ++step) {
            now |= roll[first + step];
            numbers[step] = roll[first + step].any();
        }
        numbers[grid.patch_steps] = roll[first].any() && now == before;
        numbers[grid.patch_steps + 1] =
            std::ranges::any_of(bar, [](const Pitches& each) { return each.any(); });
        before = now;
    }
}

} // namespace

Music music_of(std::span<const Phrase> phrases, const Grid& grid) {
    const auto view = [&](int patches, int size) {
        return torch::zeros({std::ssize(phrases), patches, std::ssize(phrases.front()), size});
    };
    const Music music{view(grid.patches_per_phrase(), grid.patch_size()),
                      view(grid.times_per_phrase(), grid.rhythm_size()), view(4 * phrase_bars, 12),
                      view(octaves, 12)};
    const float share_of_third = 3 / static_cast<float>(grid.steps_per_quarter());
    in_parallel(phrases.size(), [&](std::size_t index) {
        const auto own = [&](const torch::Tensor& all) {
            return all.accessor<float, 4>()[static_cast<std::int64_t>(index)];
        };
        Cells rolls = own(music.rolls);
        Cells chroma = own(music.chroma);
        Cells compass = own(music.compass);
        for (int track = 0; const Roll& roll : phrases[index]) {
            int lowest = pitch_count;
            int highest = 0;
            for (int step = 0; step < grid.steps_per_phrase(); ++step) {
                for_each_pitch(roll[step], [&](int row) {
                    rolls[step / grid.patch_steps * octaves + row / 12][track]
                         [step % grid.patch_steps * 12 + row % 12] = 1;
                    chroma[step / grid.steps_per_quarter()][track][row % 12] += share_of_third;
                    lowest = std::min(lowest, row);
                    highest = std::max(highest, row);
                });
            }
            for (int row = lowest; row <= highest; ++row) compass[row / 12][track][row % 12] = 1;
            write_rhythm(roll, track++, grid, own(music.rhythm));
        }
    });
    return music;
}

torch::Tensor hold_shares(const torch::Tensor& rhythm_logits) {
    return rhythm_logits.select(3, -2).contiguous().sigmoid();
}

Music perform(const torch::Tensor& pitches, const torch::Tensor& rhythm_logits,
              const torch::Tensor& compass_logits, bool rounds_pitches) {
    const torch::Tensor plays = gate(bar_means(rhythm_logits.slice(3, -1)));
    const torch::Tensor gates = plays * gate(rhythm_logits.slice(3, 0, -2).contiguous());
    // There is nothing to hold in a rest, or at the start.
    const torch::Tensor holds =
        gates.select(3, 0) *
        torch::constant_pad_nd(hold_shares(rhythm_logits).slice(1, 1), {0, 0, 1, 0});
    const torch::Tensor compass =
        compass_logits.defined()
            ? gate(compass_logits)
            : torch::ones({pitches.size(0), octaves, pitches.size(2), 12}, pitches.options());
    const auto [rolls, chroma] = articulate(pitches, gates, compass, rounds_pitches);
    return {rolls, torch::cat({gates, holds.unsqueeze(3), plays}, 3), chroma,
            compass * plays.amax(1, /*keepdim=*/true)};
}

} // namespace rostrum::generators::musegan
