/// Draws the songs of a survey, and hides where they came from.
#pragma once

#include "evaluate/evaluate.hpp"
#include "survey/key.hpp"

namespace rostrum::survey {

/// What plays the songs: the page's synthesiser, a SoundFont's piano, or its instruments as each
/// song names them.
enum class Sound : std::uint8_t { plain, piano, instruments };

struct SurveyOptions {
    std::uint64_t seed = 0;
    std::string title = "Listening test";
    std::vector<evaluate::LabelledSet> systems;
    std::size_t songs = 6; ///< Each system gives this many.
    double seconds = 0;    ///< Where to cut each song; 0 to play it whole.
    Design design;
    Sound sound = Sound::plain;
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

/// Real music for the judge: cut as the songs are, and without those of them that it holds.
std::vector<Score> reference_for(const Survey& survey, const corpus::Corpus& pieces,
                                 const SurveyOptions& options);

} // namespace rostrum::survey
