#pragma once

#include "kit/tokens/melody.hpp"
#include "kit/torch.hpp"
#include "musegan/bars.hpp"

/// Between notes and the networks' rolls, which are [phrases, patches, tracks, patch size].
namespace rostrum::generators::musegan {

/// Silent rolls of bf16 on the CPU.
torch::Tensor empty_rolls(std::int64_t phrases, const Grid& grid, int tracks);

/// Paints up to four bars into one phrase, with the pitched notes moved by `shift`. Notes out of
/// range are left out.
void paint(std::span<const BarNotes> bars, int shift, const Grid& grid,
           const torch::Tensor& phrase);

/// Reads one track's notes, a phrase after another. Each sounding cell of the drums is a note, and
/// each run of them otherwise.
class NoteReader {
public:
    NoteReader(const Grid& grid, bool is_drums);

    /// A phrase is [patches, patch size] of bf16 on the CPU, or [patches, 12] for pitches that last
    /// a patch. `place` counts phrases from the piece's start. A cell sounds if it is positive, and
    /// so is its step's gate, if there are gates. Returns whether any does.
    bool read(const torch::Tensor& phrase, std::int64_t place,
              const torch::Tensor& gate_logits = {});
    [[nodiscard]] const std::vector<StepNote>& notes() const { return notes_; }

private:
    void sound(int row);

    Grid grid_;
    bool is_drums_;
    int step_ = 0;
    std::vector<StepNote> notes_;
    std::vector<int> latest_; ///< For each pitch, the index of its last note, or -1
};

} // namespace rostrum::generators::musegan
