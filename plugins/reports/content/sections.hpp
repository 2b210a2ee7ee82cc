/// The sections of the report on a comparison, in their order. None of them names a metric: what is
/// drawn follows from each feature's shape and labels.
#pragma once

#include "content/players.hpp"
#include "content/selection.hpp"
#include "document/document.hpp"

namespace rostrum::reports {

/// The ranking, the table of systems by aspects, and what the metrics cannot see.
void add_ranking(Document& document, const Selection& shown);
/// What is wrong with each system, with passages to hear.
void add_problems(Document& document, const Selection& shown, const Jukebox& jukebox);
/// The scores of single pieces, with piano rolls of the worst, the typical and the best.
void add_pieces(Document& document, const Selection& shown, const Jukebox& jukebox);
void add_copying(Document& document, const Selection& shown, const Jukebox& jukebox);
/// Systems over their seeds and checkpoints, with the sweeps.
void add_study(Document& document, const Selection& shown);
/// Each system against each other.
void add_differences(Document& document, const Selection& shown);
/// Means, deviations, histograms and heatmaps.
void add_features(Document& document, const Selection& shown);
/// Overlaps, tests, densities and set metrics.
void add_distances(Document& document, const Selection& shown);
/// Tracks or instrument families compared apart.
void add_parts(Document& document, const Selection& shown);
/// Adds its figures to the current section.
void add_sweeps(Document& document, const Selection& shown);
void add_training(Document& document, const Selection& shown);
/// What was skipped or undefined, and all that is needed to repeat the run.
void add_record(Document& document, const Selection& shown);

/// The id of a system's diagnosis.
inline std::string diagnosis_id(const results::Rank& rank, const Selection& shown) {
    return "system-" + std::to_string(&rank - shown.all.ranking.data() + 1);
}

/// The width of a chart that fills a page, and of its stand-in on a phone.
inline constexpr double wide_width = 860;
inline constexpr double narrow_width = 350;

} // namespace rostrum::reports
