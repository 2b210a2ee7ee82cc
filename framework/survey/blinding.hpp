/// What listeners get of a survey, from which no song's system can be told.
#pragma once

#include "survey/build.hpp"

namespace rostrum::survey {

/// All that the page is told, beside the songs' notes or sound.
Value blind_description(const Key& key);

/// The songs as they are played, and last a few bars named "test" for listeners to set their
/// volume by. A recording starts at its first note, and all have one mean velocity.
std::vector<Score> blind_songs(const Survey& survey, Sound sound);

} // namespace rostrum::survey
