#pragma once

#include "kit/tokens/melody_io.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace rostrum::generators {

/// The windows that a VAE learns from. All have one number of bars, of one length.
struct WindowData {
    int steps_per_bar = 0;
    std::vector<Tokens> train;
    std::vector<Tokens> valid;
    /// The start of what training returns: the encoding and the styles, and the figures of usage.
    Trained trained;
};

/// Whether a melody's bars, or pairs of them as in 2/4 for 4/4, are `steps_per_bar` long.
bool fits_bars(const Style& style, int steps_per_bar, const MelodyEncoding& encoding);

/// The distinct windows of `bars` bars that start on a barline and have a note in their first bar.
std::vector<Tokens> cut_windows(std::span<const Melody> melodies, int bars, int steps_per_bar);

/// Takes the bar length that fits most of the training corpus, reports its usage, and throws if
/// nothing fits.
WindowData read_windows(const TrainJob& job, const MelodyEncoding& encoding, int bars);

} // namespace rostrum::generators
