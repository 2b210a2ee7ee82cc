#pragma once

#include "kit/arrangement/song.hpp"

#include <span>

/// A layout is a training song without its notes: its tempo, metre and key, its tracks' roles, and
/// for each bar of each track whether it plays and what it follows. New songs are written to one.
namespace rostrum::generators::arrangement {

/// For a model's state. Of a large corpus it keeps a sample. Names that few songs share, such as
/// their authors' credits, give way to the instrument's family.
Value store_layouts(std::span<const Song* const> songs);
/// Their cells are planned, and have no notes.
std::vector<Song> load_layouts(const StateField& state);

} // namespace rostrum::generators::arrangement
