#include "musegan/rolls.hpp"

#include <array>
#include <cstring>
#include <optional>

namespace rostrum::generators::musegan {
namespace {

constexpr int pitches = 12 * octaves;

/// Most octaves are silent. This reads four cells at a time to pass over those whose cells are all
/// negative.
bool is_silent(const at::BFloat16* octave) {
    constexpr std::uint64_t signs = 0x8000'8000'8000'8000;
    std::array<std::uint64_t, 3> words{};
    std::memcpy(words.data(), octave, sizeof words);
    return (words[0] & words[1] & words[2] & signs) == signs;
}

} // namespace

torch::Tensor empty_rolls(std::int64_t phrases, const Grid& grid, int tracks) {
    return torch::zeros({phrases, grid.patches_per_phrase(), tracks, grid.patch_size()},
                        torch::kBFloat16);
}

void paint(std::span<const BarNotes> bars, int shift, const Grid& grid,
           const torch::Tensor& phrase) {
    auto cells = phrase.accessor<at::BFloat16, 3>();
    for (int origin = 0; const BarNotes& bar : bars) {
        for (const BarNote& note : bar) {
            const int row = note.pitch + (note.is_drums ? 0 : shift) - lowest_pitch;
            if (row < 0 || row >= pitches) continue;
            for (int step = origin + note.start; step < origin + note.end; ++step) {
                cells[step / grid.patch_steps * octaves + row / 12][note.track]
                     [step % grid.patch_steps * 12 + row % 12] = 1;
            }
        }
        origin += grid.steps_per_bar;
    }
}

NoteReader::NoteReader(const Grid& grid, bool is_drums)
    : grid_(grid), is_drums_(is_drums), latest_(pitches, -1) {}

void NoteReader::sound(int row) {
    if (is_drums_ || latest_[row] < 0 || notes_[latest_[row]].end != step_) {
        latest_[row] = static_cast<int>(notes_.size());
        notes_.push_back({step_, step_, lowest_pitch + row});
    }
    ++notes_[latest_[row]].end;
}

bool NoteReader::read(const torch::Tensor& phrase, std::int64_t place,
                      const torch::Tensor& gate_logits) {
    step_ = static_cast<int>(place) * phrase_bars * grid_.steps_per_bar;
    bool sounds = false;
    const auto patches = phrase.accessor<at::BFloat16, 2>();
    const auto gates = gate_logits.defined()
                           ? std::optional(gate_logits.accessor<at::BFloat16, 2>())
                           : std::nullopt;
    for (int first_patch = 0; first_patch < patches.size(0); first_patch += octaves) {
        for (int step = 0; step < grid_.patch_steps; ++step, ++step_) {
            if (gates && (*gates)[first_patch / octaves][step] <= 0) continue;
            const int first_cell = patches.size(1) == 12 ? 0 : 12 * step;
            for (int octave = 0; octave < octaves; ++octave) {
                const at::BFloat16* cells = &patches[first_patch + octave][first_cell];
                if (is_silent(cells)) continue;
                for (int pitch_class = 0; pitch_class < 12; ++pitch_class) {
                    if (cells[pitch_class] <= 0) continue;
                    sound(12 * octave + pitch_class);
                    sounds = true;
                }
            }
        }
    }
    return sounds;
}

} // namespace rostrum::generators::musegan
