#pragma once

#include "kit/torch.hpp"
#include "musegan/rolls.hpp"

/// Our own design writes a roll as pitches, a rhythm and a compass. Left to write each cell on its
/// own, a generator breaks long notes, and scatters short ones far from the rest, where they weigh
/// too little for a critic.
///
/// Pitches are [phrases, patches, tracks, 12]: one set for all the steps of a patch. A rhythm is
/// [phrases, times, tracks, rhythm size]. It says for each of those steps whether the track sounds,
/// then whether it goes on with the pitches of the time before, and whether it plays in this bar. A
/// compass is [phrases, octaves, tracks, 12]: the pitches from a track's lowest in the phrase to
/// its highest.
namespace rostrum::generators::musegan {

/// Some phrases as the critics see them, each view [phrases, patches, tracks, patch size]. The
/// published design has only the rolls.
struct Music {
    torch::Tensor rolls;
    torch::Tensor rhythm;
    torch::Tensor chroma; ///< A patch is a beat. 1 is a pitch class that sounds for a third of it
    torch::Tensor compass;

    /// In the order of `View`.
    static constexpr std::array views{&Music::rolls, &Music::rhythm, &Music::chroma,
                                      &Music::compass};

    [[nodiscard]] const torch::Tensor& in(View view) const {
        return this->*views.at(static_cast<std::size_t>(view));
    }
    /// Applies `change` to each view that there is.
    template <class Change> [[nodiscard]] Music with(Change change) const {
        Music changed;
        for (const auto view : views) {
            if ((this->*view).defined()) changed.*view = change(this->*view);
        }
        return changed;
    }
};

/// All the views of real phrases, on the CPU.
Music music_of(std::span<const Phrase> phrases, const Grid& grid);

/// [phrases, times, tracks]: how far each time holds the pitches of the one before.
torch::Tensor hold_shares(const torch::Tensor& rhythm_logits);

/// The music in which the pitches within the compass sound at the rhythm's steps. Gates and compass
/// are rounded, and pitches if asked, but gradients pass as if they were not. Undefined compass
/// logits allow every pitch.
Music perform(const torch::Tensor& pitches, const torch::Tensor& rhythm_logits,
              const torch::Tensor& compass_logits, bool rounds_pitches);

} // namespace rostrum::generators::musegan
