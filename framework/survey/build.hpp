/// Draws the songs of a survey, and hides where they came from.
#pragma once

#include "evaluate/evaluate.hpp"
#include "survey/key.hpp"

namespace rostrum::survey {

struct SurveyOptions {
    std::uint64_t seed = 0;
    std::string title = "Listening test";
    std::vector<evaluate::LabelledSet> systems;
    std::size_t songs = 6; ///< Each system gives this many.
    double seconds = 0;    ///< Where to cut each song; 0 to play it whole.
    bool quality_alone = false;
    std::string tracks = "all";
    /// These are measured on what listeners hear, for the analysis to correlate with their ratings.
    std::vector<evaluate::LabelledMetric> metrics;
};

struct Survey {
    Key key;
    /// These are in the key's order, which is shuffled, and are named by their ids.
    std::vector<Score> songs;
};

Survey build(const SurveyOptions& options, const registry::Services& services);

/// All that the page is told, beside the songs' notes.
Value blind_description(const Key& key);

} // namespace rostrum::survey
