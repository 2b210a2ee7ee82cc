#pragma once

#include "kit/arrangement/song.hpp"

#include <rostrum/random.hpp>

#include <span>

/// Chooses, from a model's layouts, the tracks that join a primer's.
namespace rostrum::generators::arrangement {

/// The parts that an accompaniment can add: one for each word, or without words all that the song
/// lacks of a layout. They come from layouts of about its tempo. A word, in any letter case, is a
/// track's name, an instrument's family, "melody", "chords" or "drums". Throws for an unknown one.
std::vector<Role> roles_to_add(const Song& song, std::span<const std::string> words,
                               std::span<const Song> layouts, Random& random);

/// An opening says little of how much each track will play, and often lacks the tune. Where its
/// tracks have the corpus's names, this sets their activity from a layout, and returns the roles
/// that it lacks and most layouts have.
std::vector<Role> cast_opening(Song& song, std::span<const Song> layouts, Random& random);

} // namespace rostrum::generators::arrangement
