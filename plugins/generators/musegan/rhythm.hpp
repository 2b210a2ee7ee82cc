#pragma once

#include "kit/torch.hpp"
#include "musegan/config.hpp"

/// A roll as pitches and a rhythm. Left to write each cell on its own, a generator breaks long
/// notes, and all its phrases end up with one mix of lengths.
///
/// Pitches are [phrases, patches, tracks, 12]: one set for all the steps of a patch. A rhythm is
/// [phrases, times, tracks, rhythm size]. It says for each of those steps whether the track sounds,
/// then whether it goes on with the pitches of the time before, and whether it plays in this bar.
namespace rostrum::generators::musegan {

/// Some phrases as the critics see them, each view [phrases, patches, tracks, patch size]. A config
/// without a rhythm has only the rolls.
struct Music {
    torch::Tensor rolls;
    torch::Tensor rhythm;
    torch::Tensor chroma; ///< A patch is a beat. 1 is a pitch class that sounds for a third of it

    [[nodiscard]] const torch::Tensor& in(View view) const {
        return view == View::rolls ? rolls : view == View::rhythm ? rhythm : chroma;
    }
};

/// Blends each time's pitch logits with those of the time before, as far as the rhythm holds them.
/// Where no gradient is needed, it works in place.
torch::Tensor hold_pitches(const torch::Tensor& pitch_logits, const torch::Tensor& rhythm_logits);

/// Rounds to 0 or 1, and passes gradients on as if it had not.
torch::Tensor round_through(const torch::Tensor& soft);

torch::Tensor rhythm_from_logits(const torch::Tensor& logits);

/// [phrases, times, tracks, steps], positive where that rhythm sounds.
torch::Tensor gate_logits(const torch::Tensor& logits);

/// The music in which the pitches sound at the rhythm's steps.
Music articulate(const torch::Tensor& pitches, const torch::Tensor& rhythm, const Grid& grid);

/// Derives the rhythm and the chroma from binary rolls.
Music music_of(const torch::Tensor& rolls, const GanConfig& config);

} // namespace rostrum::generators::musegan
