#pragma once

#include "common/style.hpp"
#include "common/usage.hpp"
#include "musegan/bars.hpp"
#include "musegan/musegan.hpp"

namespace rostrum::generators::musegan {

/// A corpus as a model sees it.
struct TrainingSet {
    Census census;
    int fewest_tracks = 1;
    Phrases phrases;
    std::vector<Style> styles;         ///< One for each piece used
    std::vector<std::size_t> style_of; ///< For each phrase
    Usage usage;

    /// Logs an account of the pieces, which are `what`. Throws if they hold no phrase.
    void report(const Host& host, const std::string& what) const;
};

TrainingSet read_training_set(const Corpus& corpus, const MuseGan& settings);

/// Whether the piece has more than so many bars; `usage` is then told.
bool skip_if_longer(const Piece& piece, std::int64_t bars, Usage& usage);

} // namespace rostrum::generators::musegan
