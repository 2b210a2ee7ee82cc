#pragma once

#include "musegan/bars.hpp"
#include "musegan/ensemble.hpp"

#include <rostrum/host.hpp>

namespace rostrum::generators::musegan {

/// A track to accompany.
struct Primer {
    Score score;                ///< The track alone, with its notes, tempo and metre as they came
    Tick origin = 0;            ///< Where in the score the first bar starts. It may be negative
    std::vector<BarNotes> bars; ///< The given track has the number 0 in these.
};

/// Takes from each piece the tracks that play the given one, or else its only track. Throws if no
/// piece is usable.
std::vector<Primer> read_primers(const Corpus& corpus, const Ensemble& ensemble,
                                 const Instrument& given, const Grid& grid, const Host& host);

} // namespace rostrum::generators::musegan
