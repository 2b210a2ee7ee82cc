/// Draws the songs of a survey, and hides where they came from.
#pragma once

#include "evaluate/evaluate.hpp"
#include "survey/key.hpp"

namespace rostrum::survey {

struct Plan {
    std::uint64_t seed = 0;
    std::string title = "Listening test";
    std::vector<evaluate::LabelledSet> systems;
    std::size_t songs = 6; ///< From each system.
    double seconds = 0;    ///< Where to cut each song; 0 to play it whole.
    bool quality_alone = false;
    std::string tracks = "all";
    /// Measured on what listeners hear, for the analysis to correlate with their ratings.
    std::vector<evaluate::LabelledMetric> metrics;
};

struct Survey {
    Key key;
    /// In the key's order, which is shuffled, and named by their ids.
    std::vector<Score> songs;
};

Survey build(const Plan& plan, const registry::Services& services);

/// All that the page is told, beside the songs' notes.
Value blind_description(const Key& key);

} // namespace rostrum::survey
