#pragma once

#include "kit/tokens/melody_io.hpp"
#include "music_vae/shape.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace rostrum::generators {

/// A melody at a byte a step.
struct PackedMelody {
    std::vector<std::uint8_t> tokens;
    Style style{};
};

/// The distinct windows of `bars` bars that start on a barline and have a note in their first bar.
/// They overlap, so each is only a place in its melody.
class Windows {
public:
    Windows(std::vector<PackedMelody> melodies, int bars, int steps_per_bar);

    [[nodiscard]] std::size_t size() const { return places_.size(); }
    [[nodiscard]] std::vector<Tokens> at(std::span<const std::size_t> indices) const;
    /// A fixed random sample of about so many tokens, shuffled.
    [[nodiscard]] std::vector<Tokens> sample(std::size_t tokens) const;

private:
    struct Place {
        std::uint32_t melody = 0;
        std::uint32_t first_onset = 0;
        std::uint32_t silence = 0; ///< The window starts so many steps earlier
    };

    [[nodiscard]] std::span<const std::uint8_t> from_first_onset(const Place& place) const;

    std::vector<PackedMelody> melodies_;
    std::vector<Place> places_;
    std::size_t length_;
};

/// The windows that a VAE learns from. All have one number of bars, of one length.
struct WindowData {
    int steps_per_bar = 0;
    Windows train;
    Windows valid;
    /// The start of what training returns: the encoding and the styles, and the figures of usage.
    Trained trained;
};

/// Whether a melody's bars, or pairs of them as in 2/4 for 4/4, are `steps_per_bar` long.
bool fits_bars(const Style& style, int steps_per_bar, const MelodyEncoding& encoding);

/// Takes the shape's length of bar if the job has a base, and otherwise the one that fits most of
/// the training corpus. Reports the corpus's usage, and throws if nothing fits.
WindowData read_windows(const TrainJob& job, const VaeShape& shape);

/// The whole windows that follow one another in a piece's melodies, if their bars fit.
std::vector<Tokens> consecutive_windows(const Piece& piece, const VaeShape& shape);

} // namespace rostrum::generators
