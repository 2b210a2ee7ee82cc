#pragma once

#include "kit/tokens/style.hpp"
#include "kit/tokens/usage.hpp"
#include "musegan/bars.hpp"
#include "musegan/musegan.hpp"

namespace rostrum::generators::musegan {

/// A corpus as a model sees it.
struct TrainingSet {
    TrackStatistics statistics;
    int fewest_tracks = 1;
    Phrases phrases;
    std::vector<Style> styles;         ///< Each piece that is used has a style here.
    std::vector<std::string> names;    ///< Each piece that is used has its name here.
    std::vector<std::size_t> piece_of; ///< Each phrase has the index of its piece here.
    Usage usage;

    /// Logs an account of the pieces, which are `what`. Throws if they hold no phrase.
    void report(const Host& host, const std::string& what) const;
};

TrainingSet read_training_set(const Corpus& corpus, const MuseGan& settings, const Grid& grid);

/// Whether the piece has more than so many bars; `usage` is then told.
bool skip_if_longer(const Piece& piece, std::int64_t bars, Usage& usage);

} // namespace rostrum::generators::musegan
