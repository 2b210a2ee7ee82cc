#pragma once

#include "deep_composer/composer.hpp"

#include <rostrum/score.hpp>

namespace rostrum::generators::composer {

/// A melody track and a chord track in the key and tempo of the song's model tune, with a marker
/// `source: NAME` at each segment.
Score write_song(const Song& song, const Database& database);

} // namespace rostrum::generators::composer
