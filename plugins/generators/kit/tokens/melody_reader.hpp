#pragma once

#include "kit/tokens/melody.hpp"
#include "kit/tokens/usage.hpp"

#include <rostrum/score.hpp>

#include <optional>
#include <span>
#include <vector>

namespace rostrum::generators {

/// Quantises a piece to `quantized_step` ticks a step. It mends a shifted grid and false barlines,
/// and tells `usage` so.
Score on_grid(const Piece& piece, int steps_per_quarter, Usage& usage);

/// Quantised notes in steps from the tick `origin`, which none may precede.
std::vector<StepNote> to_steps(std::span<const Note> notes, Tick origin);

/// A line of a quantised piece that starts on a barline, in its own key.
struct Line {
    Tick origin = 0; ///< The tick of step 0. Negative if the piece starts with an upbeat
    std::vector<StepNote> notes;
    Style style;
    std::string source{}; ///< A primer's name, which its continuations take as their origin.

    /// Encodes the line, moved to C, as `steps` tokens.
    [[nodiscard]] Melody encode(const MelodyEncoding& encoding, int steps) const;
};

/// The top line of a quantised piece's melody track, split at long rests and changes of metre.
/// Lines under two bars or four notes are dropped.
std::vector<Line> melody_lines(const Piece& quantised, const MelodyEncoding& encoding,
                               int ending_rest_bars = MelodyEncoding::ending_rest_bars);

/// Reads the whole top line as one line, in the metre that it ends in, if there is a pitched note.
/// Throws, naming the piece, if it is over `longest_primer_steps` long.
std::optional<Line> whole_melody_line(const Piece& quantised, const MelodyEncoding& encoding);
inline constexpr int longest_primer_steps = 1 << 16;

/// A piece's `melody_lines` as tokens, each filling whole bars. If there are none, `usage` is told
/// why.
std::vector<Melody> read_melodies(const Piece& piece, const MelodyEncoding& encoding, Usage& usage);

} // namespace rostrum::generators
