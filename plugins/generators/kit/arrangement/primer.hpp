#pragma once

#include "kit/arrangement/assignment.hpp"
#include "kit/arrangement/reader.hpp"

namespace rostrum::generators::arrangement {

/// What an output keeps of a primer, and the same as a song.
struct Primer {
    Score score;
    Reading reading;
    std::vector<Gap> gaps{};
};

/// Bars counted from 1, with both ends included.
using BarRanges = std::vector<std::pair<int, int>>;
/// Reads texts such as "9-12" and "20", and joins those that meet. Throws `UsageError`.
BarRanges parse_bars(std::span<const std::string> texts);

/// These tell `usage` why if they make nothing. The piece has notes.
std::optional<Primer> read_primer(const Piece& piece, Usage& usage);
/// The piece without the notes that start in those of its bars.
std::optional<Primer> read_primer(const Piece& piece, const BarRanges& bars, Usage& usage);

/// The song's step that is nearest to a tick of the score.
int step_of(const Primer& primer, Tick tick);

/// New notes have their pedalling in their lengths, so each track's pedal is up for the gap.
void lift_pedal(Score& score, const Gap& gap);

} // namespace rostrum::generators::arrangement
